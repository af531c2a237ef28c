"""The output formats, one file each. Each has a `write` that yields the output piece by piece."""
