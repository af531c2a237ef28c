"""A reader for LlamaIndex, which also serves as a `file_extractor`."""

import os
from collections.abc import Iterator
from typing import Any

from llama_index.core.readers.base import BaseReader
from llama_index.core.schema import Document

from everypage.loaders.pieces import Mode, pieces_of

TOLD = ("source", "page_label", "attachment", "section", "status", "reasons")  # to a model


class EverypageReader(BaseReader):
    """The keywords are `size`, `overlap` and `length` for chunks, and `everypage.read`'s."""

    def __init__(self, mode: Mode = "page", **options: Any) -> None:
        self.mode, self.options = mode, options

    def lazy_load_data(
        self, file: str | os.PathLike[str], extra_info: dict[str, Any] | None = None
    ) -> Iterator[Document]:
        for piece in pieces_of(file, self.mode, **self.options):
            yield Document(
                id_=piece.id,
                text=piece.text,
                metadata=(extra_info or {}) | piece.metadata,
                excluded_embed_metadata_keys=[key for key in piece.metadata if key != "section"],
                excluded_llm_metadata_keys=[key for key in piece.metadata if key not in TOLD],
            )
