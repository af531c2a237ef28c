"""PaddlePaddle's PP-OCRv6 recogniser as an engine."""
