"""Everything that makes the built-in weights. Not part of the wheel."""
