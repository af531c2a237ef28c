"""Writes varied pages as HTML, each piece of text in a colour that names its tag."""
