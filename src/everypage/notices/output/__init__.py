"""A notice as Markdown, JSON, CSV, a workbook or a calendar."""
