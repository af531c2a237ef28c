"""Draws and learns what the sorter of leftover ink must tell apart."""
