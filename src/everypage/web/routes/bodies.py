"""Takes in a file that is a request's body."""

import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import IO

from fastapi import HTTPException, Request

from everypage.disk.writing import failing_clearly
from everypage.model import limits

LONGEST_NAME = 255  # characters


@asynccontextmanager
async def body_file(request: Request) -> AsyncIterator[IO[bytes]]:
    too_large = HTTPException(
        413, f"the file is over the upload limit of {limits.UPLOAD_BYTES >> 20} MB; split it"
    )
    if int(request.headers.get("content-length", 0)) > limits.UPLOAD_BYTES:
        raise too_large
    with tempfile.TemporaryFile() as file:  # nameless, so that a kill leaves nothing
        async for part in request.stream():
            with failing_clearly(Path(tempfile.gettempdir())):
                file.write(part)
            if file.tell() > limits.UPLOAD_BYTES:
                raise too_large
        yield file
