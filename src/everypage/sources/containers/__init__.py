"""Files that hold others: ZIP archives, folders packed as one, and mail."""
