"""One page's reading order, paragraphs and tables."""
