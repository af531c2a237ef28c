"""The Tesseract program as an engine."""
