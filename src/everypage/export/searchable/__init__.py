"""Adds an invisible layer of words to the original pages."""
