"""Reads found lines with a CTC network."""
