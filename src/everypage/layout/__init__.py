"""Turns words and rules into lines, reading order, tables and sections, whatever read them."""
