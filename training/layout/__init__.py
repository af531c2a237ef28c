"""Trains the network that gives phrases their roles and says which belong together."""
