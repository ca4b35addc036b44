"""From a document's request to its reply. The marking itself is `emplite.documents`."""

import asyncio
import json
from collections.abc import AsyncIterator, Generator
from contextlib import asynccontextmanager
from dataclasses import asdict

from emplite.api.bodies import read_content_type
from emplite.api.exchange import Exchange, Reply
from emplite.api.fields import field_schemas, query_fields
from emplite.api.problems import HttpError
from emplite.api.scheduler import Backlog
from emplite.documents import (
    DOCUMENT_TYPES,
    DocumentOptions,
    MarkedDocument,
    parse_document_options,
)

DOCUMENT_OPTIONS = field_schemas(DocumentOptions, without=("offsets", "escape"))
WARNINGS_HEADER, MARKS_HEADER = "EmpLite-Warnings", "EmpLite-Marks"


def read_options(exchange: Exchange) -> DocumentOptions:
    media_type, codec = read_content_type(exchange.raw_headers.get(b"content-type", b""))
    if media_type.startswith(b"multipart/"):
        detail = "send the file itself as the body, as `curl --data-binary @FILE` does"
        raise HttpError("unsupported_media_type", detail)
    fields = query_fields(exchange.scope["query_string"], DOCUMENT_OPTIONS)
    return parse_document_options({"encoding": codec} | fields)


class WaitingRoom:
    """A file takes far more memory while it is marked than while it waits, so only a few begin."""

    def __init__(self, max_waiting_bytes: int) -> None:
        self._backlog = Backlog(max_waiting_bytes)
        self._reserved = 0
        self._one_finished = asyncio.Event()

    @asynccontextmanager
    async def turn(self, *, size: int, memory_needed: int, room: int) -> AsyncIterator[None]:
        """Wait until the files under way need no more than `room` with this one, or are done."""
        if not self._fits(memory_needed, room):
            self._backlog.add(size)
            try:
                while not self._fits(memory_needed, room):
                    self._one_finished.clear()
                    await self._one_finished.wait()
            finally:
                self._backlog.remove(size)
        self._reserved += memory_needed
        try:
            yield
        finally:
            self._reserved -= memory_needed
            self._one_finished.set()

    def _fits(self, memory_needed: int, room: int) -> bool:
        return not self._reserved or self._reserved + memory_needed <= room


class DocumentWork:
    """The steps of `mark_document`, for `LargeJobs`."""

    marked: MarkedDocument

    def __init__(self, steps: Generator[float, None, MarkedDocument], memory_needed: int) -> None:
        self._steps = steps
        self.memory_needed = memory_needed
        self.done = False

    def step(self) -> bytes:
        try:
            next(self._steps)
        except StopIteration as finished:
            self.done, self.marked = True, finished.value
        return self.marked.content if self.done else b""


def document_reply(marked: MarkedDocument) -> Reply:
    extension = DOCUMENT_TYPES[marked.type].extensions[0]
    headers = {
        # A browser must never run a user's HTML as if it were one of the service's pages.
        "content-disposition": f'attachment; filename="marked{extension}"',
        "content-security-policy": "sandbox; default-src 'none'",
        MARKS_HEADER: str(marked.marks),
    }
    if marked.warnings:
        headers[WARNINGS_HEADER] = json.dumps([asdict(warning) for warning in marked.warnings])
    return Reply([marked.content], marked.media_type, headers=headers)
