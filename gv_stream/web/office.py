"""All that the API's routes share."""

import asyncio
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated

from fastapi import Depends, Request

from gv_stream.arena.book import REFUSALS_KEPT
from gv_stream.arena.clerk import Clerk, Taken
from gv_stream.arena.live.stage import Runner
from gv_stream.arena.recount import Extract, Recounter
from gv_stream.boards.results import HeadToHead
from gv_stream.records.api import RefusalStatus
from gv_stream.records.problems import InputError
from gv_stream.records.times import to_datetime
from gv_stream.web.analyst import Analyst
from gv_stream.web.desk import Desk
from gv_stream.web.errors import failure_of
from gv_stream.web.limits import Allowance, Limits
from gv_stream.wiring import Arena, crash

_REASON_LENGTH = 1_000


class Office:
    def __init__(self, arena: Arena, limits: Limits) -> None:
        self.arena, self.limits = arena, limits
        self.desk = Desk(Clerk(arena.log, arena.operator.signer()), crash)
        self.analyst = Analyst(arena.log)
        self.runners: list[Runner] = []
        self.requests = Allowance("requests", limits.requests_per_second, limits.requests_at_once)
        self.heavy = Allowance("files, streams and recounts", limits.heavy_per_second, limits.heavy_at_once)
        self.reading = asyncio.Semaphore(2)  # of large bodies, which bounds the memory that they take
        self.uploading: Counter[str] = Counter()  # by participant
        self.outcomes: Counter[str] = Counter()  # of deliveries
        self.turned_away: defaultdict[str, deque[RefusalStatus]] = defaultdict(
            lambda: deque(maxlen=REFUSALS_KEPT)
        )

    async def head_to_head(
        self, season: str | None, first: str, second: str, charge: Callable[[], None] = lambda: None
    ) -> HeadToHead:
        extract = await self.desk.ask(
            lambda book: Extract.live(book, (first, second), season, self.arena.clock())
        )
        return await self.analyst.result(Recounter.head_to_head, extract, charge)

    def note_taken(self, taken: Taken) -> None:
        self.outcomes["repeat" if taken.repeat else taken.receipt.verdict] += 1

    def note_refusal(self, participant: str, error: InputError) -> None:
        failure = failure_of(error)
        self.outcomes["refused"] += 1
        self.turned_away[participant].append(
            RefusalStatus(
                at=to_datetime(self.arena.clock()), code=failure.code, reason=failure.message[:_REASON_LENGTH]
            )
        )

    @contextmanager
    def noting_refusals(self, participant: str) -> Iterator[None]:
        """So that its status can tell a provider of a refusal that its script threw away."""
        try:
            yield
        except InputError as error:
            self.note_refusal(participant, error)
            raise


async def _office(request: Request) -> Office:
    office: Office = request.app.state.office
    return office


TheOffice = Annotated[Office, Depends(_office)]
