"""Fits the model that says whom a sentence binds."""
