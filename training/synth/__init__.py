"""Draws worn pages with known text."""
