"""Ranks the values that could answer each field."""
