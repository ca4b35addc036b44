"""What stands behind the routes in one worker: the model, the queues and the key."""

import hashlib
import hmac

from emplite.api.answers import Answerer, Job, TextWork
from emplite.api.bodies import body_type
from emplite.api.exchange import Exchange, Reply
from emplite.api.files import DocumentWork, WaitingRoom, document_reply, read_options
from emplite.api.metrics import Metrics
from emplite.api.problems import HttpError
from emplite.api.scheduler import SMALL_JOB_BYTES, Backlog, LargeJobs, SmallJobs
from emplite.api.settings import Settings
from emplite.documents import mark_document, peak_memory
from emplite.emphasizer import Emphasizer
from emplite.errors import InputError


class Service:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.emphasizer = Emphasizer(settings.model, max_text_chars=settings.max_text_chars)
        self.metrics = Metrics(self.emphasizer.bundle)
        self.draining = False
        self._answerer = Answerer(self.emphasizer, settings, self.metrics.observe_scoring)
        self._small_jobs, self._large_jobs = SmallJobs(self._answerer.answer), LargeJobs()
        self._small_backlog = Backlog(settings.max_pending_bytes)
        self._large_backlog = Backlog(settings.max_pending_bytes)
        self._waiting_room = WaitingRoom(settings.max_document_bytes)
        key = settings.api_key
        self._key_digest = key and hashlib.sha256(key.get_secret_value().encode()).digest()

    def close(self) -> None:
        self._large_jobs.close()

    async def score(self, exchange: Exchange, *, batch: bool) -> Reply:
        self._authorize(exchange)
        declared = body_type(exchange.raw_headers.get(b"content-type", b""))
        body = await exchange.read_body(self.settings, self._check_text_body)
        job = Job(body, declared, exchange.scope["query_string"], is_batch=batch)
        size = job.size
        backlog = self._small_backlog if size <= SMALL_JOB_BYTES else self._large_backlog
        backlog.add(size)
        try:
            if size <= SMALL_JOB_BYTES:
                return Reply([await self._small_jobs.submit(job, exchange.client_left)])
            pieces, rest = await self._large_jobs.run(TextWork(self._answerer, job), exchange)
            return Reply(pieces, rest=rest)
        finally:
            backlog.remove(size)

    async def mark(self, exchange: Exchange) -> Reply:
        self._authorize(exchange)
        options, limits = read_options(exchange), self.settings

        def check_size(size: int) -> None:
            try:
                limits.check_size(options.type, size)
            except InputError as error:
                raise HttpError(error.code, str(error), status=413) from None

        body = await exchange.read_body(limits, check_size)
        steps = mark_document(body, options, self.emphasizer.scorer, limits)
        work = DocumentWork(steps, peak_memory(options.type, len(body)))
        async with self._waiting_room.turn(
            size=len(body), memory_needed=work.memory_needed, room=exchange.memory.largest_hold
        ):
            await self._large_jobs.run(work, exchange)
        return document_reply(work.marked)

    def _authorize(self, exchange: Exchange) -> None:
        if not self._key_digest:
            return
        scheme, _, key = exchange.raw_headers.get(b"authorization", b"").partition(b" ")
        # Comparing digests hides the key's length as well as its content.
        matches = hmac.compare_digest(hashlib.sha256(key.strip()).digest(), self._key_digest)
        if not matches or scheme.lower() != b"bearer":
            detail = "the key is missing or wrong; send `Authorization: Bearer KEY`"
            raise HttpError("unauthorized", detail)

    def _check_text_body(self, size: int) -> None:
        if size > (limit := self.settings.max_body_bytes):
            raise HttpError("body_too_large", f"the body is over the limit of {limit:,} bytes")
        if size > SMALL_JOB_BYTES:
            self._large_backlog.check(size)
