"""Finds lines of text, for every engine."""
