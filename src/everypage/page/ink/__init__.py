"""Accounts for the ink that is not words."""
