"""Read every page of a PDF or scan, and say which pages can be trusted."""
