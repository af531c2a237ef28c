"""Finds dates, amounts and the like in a text, whatever they are for."""
