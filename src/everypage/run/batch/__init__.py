"""Reads a folder tree into a mirrored one, and can carry on after being killed."""
