"""Agencies' floors and required fields."""
