"""Decides which pages can be trusted, by the rules of a profile."""
