"""Decides which pages can be trusted."""
