"""A document loader for LangChain."""

import os
from collections.abc import Iterator
from typing import Any

from langchain_core.document_loaders import BaseLoader
from langchain_core.documents import Document

from everypage.loaders.pieces import Mode, pieces_of


class EverypageLoader(BaseLoader):
    """The keywords are `size`, `overlap` and `length` for chunks, and `everypage.read`'s."""

    def __init__(
        self, file_path: str | os.PathLike[str], mode: Mode = "page", **options: Any
    ) -> None:
        self.file_path, self.mode, self.options = file_path, mode, options

    def lazy_load(self) -> Iterator[Document]:
        for piece in pieces_of(self.file_path, self.mode, **self.options):
            yield Document(piece.text, id=piece.id, metadata=piece.metadata)
