"""Plain records, and what every stage shares. It imports nothing above it."""
