"""Writes files, and never over a user's own."""
