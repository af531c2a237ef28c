"""Numbers and dates as Excel shows them."""
