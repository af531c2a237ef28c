"""Decides which parts of a text layer to believe, and what is left to recognise."""
