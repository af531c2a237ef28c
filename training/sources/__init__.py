"""Fetches and prepares the openly licensed fonts, text and photographs."""
