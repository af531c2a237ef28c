"""Markdown that a renderer of GitHub's dialect shows as the page does."""
