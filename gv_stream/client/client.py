"""A provider's client. A table is a file, or a pandas or polars frame."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, Self, TypeVar, cast
from urllib.parse import quote

from pydantic import SecretStr, TypeAdapter, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from gv_stream.arena.validation import Known, check_chosen_id
from gv_stream.boards.results import Board, HeadToHead
from gv_stream.client.connection import Connection
from gv_stream.records.api import (
    ID_HEADER,
    JSON_LINES,
    ArenaKeys,
    Delivered,
    Listing,
    MatchActions,
    Segments,
    Squad,
    Status,
)
from gv_stream.records.fields import DeliveryType
from gv_stream.records.parse import dump_record
from gv_stream.records.problems import InputError, quoted
from gv_stream.records.receipts import Receipt
from gv_stream.records.signing import Signer

if TYPE_CHECKING:
    from gv_stream.feeds.delivery_tables import Validated

T = TypeVar("T")
Table = Any
_ROUTES = {"ratings": "ratings/file", "elements": "elements"}
_IDS_IN_A_URL = 50
_adapter = cache(TypeAdapter)


class Environment(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="GV_", env_ignore_empty=True)

    url: str = "http://127.0.0.1:8000"
    key: SecretStr | None = None
    allow_http: str = "0"


class Client:
    """Bad input raises `InputError`. An arena that stays out of reach for `patience` seconds, `Unavailable`.

    By default the URL is GV_URL and the key GV_KEY.
    """

    def __init__(self, url: str | None = None, key: str | None = None, *, patience: float = 60) -> None:
        environment = Environment()
        key = key or (environment.key.get_secret_value() if environment.key else None)
        self.has_key = key is not None
        secret = Signer.from_secret(key, "the key").secret if key else None
        self._connection = Connection(url or environment.url, secret, patience, environment.allow_http == "1")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.close()

    @cached_property
    def participant(self) -> str:
        """Whose key this is."""
        if not self.has_key:
            raise InputError.of("GV_KEY", "is not set", "set it to the key that the operator gave you")
        return self._get(dict[str, str], "me")["participant"]

    def validate(
        self,
        table: Table,
        *,
        type: DeliveryType | None = None,
        columns: Mapping[str, str] | None = None,
        ids: Table | None = None,
    ) -> "Validated":
        """Run the server's own checks here, against its fixtures and squads. Nothing is sent.

        `type` is by default told from the columns. `columns` gives your names for ours, and `ids` is a
        table of `kind`, `own_id` and `arena_id`.
        """
        from gv_stream.feeds.delivery_tables import dialect_of, matches_in, validate

        participant, dialect = self.participant, dialect_of(columns, ids)
        # Where no id is known, the season's squads let the message show what the arena's ids are like.
        squads = self.squads_of(matches_in(table, dialect)) or self.squads()
        return validate(table, type, participant, Known.of(squads), dialect)

    def submit(
        self,
        table: Table,
        *,
        type: DeliveryType | None = None,
        columns: Mapping[str, str] | None = None,
        ids: Table | None = None,
        id: str | None = None,
    ) -> Delivered:
        """Validate a table, deliver it, and check each match's receipt. Look at their verdicts.

        Sending a table again is safe: a match that is unchanged gets its first receipt.
        """
        checked = self.validate(table, type=type, columns=columns, ids=ids)
        digests = {}

        def lines() -> Iterator[bytes]:
            for _, record in checked.deliveries:
                digests[record.match_id] = hashlib.sha256(line := dump_record(record)).hexdigest()
                yield line + b"\n"

        headers = {"Content-Type": JSON_LINES} | ({ID_HEADER: check_chosen_id("id", id)} if id else {})
        sent = self._connection.request("POST", _ROUTES[checked.type], headers=headers, body=lines)
        delivered = self._read(Delivered, sent)
        attested = {r.match_id: r.digest for r in delivered.receipts if r.is_signed_by(r.arena_key)}
        for match_id, digest in digests.items():
            if attested.get(match_id) != digest:
                cause = "has no signed receipt for what was sent"
                raise InputError.of(
                    f"match {quoted(match_id)}", cause, "send it again, and tell the operator"
                )
        return delivered.model_copy(update={"warnings": checked.warnings})

    def status(self, season: str | None = None, type: DeliveryType | None = None) -> Status:
        return self._get(Status, "me/status", season=season, type=type)

    def template(self, *, everywhere: bool = False) -> str:
        """CSV with a row for each player of each match owed. `everywhere` adds competitions not entered."""
        return self._connection.get("me/template", everywhere=everywhere).decode()

    def receipt(self, id: str, type: DeliveryType | None = None) -> Receipt:
        return self._get(Receipt, f"receipts/{quote(id, safe='').replace('.', '%2E')}", type=type)

    def arena_keys(self) -> ArenaKeys:
        return self._get(ArenaKeys, "arena-keys")

    def fixtures(self, season: str | None = None) -> list[Listing]:
        return self._get(list[Listing], "fixtures", season=season)

    def squads(self, season: str | None = None) -> list[Squad]:
        return self._get(list[Squad], "squads", season=season)

    def squads_of(self, match_ids: Sequence[str]) -> list[Squad]:
        """An id with no fixture is passed over."""
        parts = (
            match_ids[start : start + _IDS_IN_A_URL] for start in range(0, len(match_ids), _IDS_IN_A_URL)
        )
        return [squad for part in parts for squad in self._get(list[Squad], "squads", match_id=list(part))]

    def actions(self, match_id: str) -> MatchActions:
        """`pl.DataFrame(vars(actions))` and `pd.DataFrame(vars(actions))` make a frame of them."""
        return self._get(MatchActions, "actions", match_id=match_id)

    def segments(self, season: str | None = None, week: str | None = None) -> Segments:
        return self._get(Segments, "me/segments", season=season, week=week)

    def deliveries(self) -> bytes:
        """Your own part of the log, for `gv verify --deliveries`."""
        return self._connection.get("me/deliveries")

    def board(self, season: str | None = None) -> Board:
        return self._get(Board, "board", season=season)

    def head_to_head(self, first: str, second: str, season: str | None = None) -> HeadToHead:
        return self._get(HeadToHead, "head-to-head", first=first, second=second, season=season)

    def _get(self, shape: type[T], path: str, **query: Any) -> T:
        return self._read(shape, self._connection.get(path, **query))

    def _read(self, shape: type[T], answer: bytes) -> T:
        try:
            return cast(T, _adapter(shape).validate_json(answer))  # type: ignore[arg-type]
        except ValidationError:
            raise self._connection.not_an_arena("something else") from None
