"""PDF files: drawn by PDFium, checked by qpdf."""
