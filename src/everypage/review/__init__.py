"""The store: first readings, review tasks, corrections and the audit record."""
