"""Stats Perform's MA1 match sheets with MA3 events, each as JSON or XML."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache, partial
from typing import Any

from msgspec import Struct

from gv_stream.feeds.vendors import xml
from gv_stream.feeds.vendors.draft import Draft, Moment
from gv_stream.feeds.vendors.files import Source, convert, misshapen
from gv_stream.feeds.vendors.folder import Folder, Listed, Version, newest
from gv_stream.feeds.vendors.opta_events import Event, read_events, role_of
from gv_stream.records.events import SheetPlayer

NEEDS = "an MA1 file with lineups and an MA3 file for each match, as JSON or XML"
_XML_LISTS = {"match", "contestant", "lineUp", "player", "event", "qualifier"}
_XML_WRAPPERS = {"contestants", "events"}


class _Named(Struct):
    name: str


class _Contestant(Struct):
    id: str
    name: str
    position: str


class _Info(Struct, rename="camel"):
    date: str
    competition: _Named
    tournament_calendar: _Named
    contestant: list[_Contestant]
    time: str = ""


class _Score(Struct):
    home: int
    away: int


class _Scores(Struct):
    ft: _Score | None = None  # after regular time


class _Details(Struct, rename="camel"):
    match_status: str = ""
    scores: _Scores | None = None


class _Player(Struct, rename="camel"):
    player_id: str
    position: str
    match_name: str = ""
    sub_position: str | None = None


class _LineUp(Struct, rename="camel"):
    contestant_id: str
    player: tuple[_Player, ...] = ()


class _Qualifier(Struct, rename="camel"):
    qualifier_id: int
    value: str | int | float | None = None


class _Event(Struct, rename="camel"):
    id: int | str
    event_id: int
    type_id: int
    period_id: int
    time_min: int
    time_sec: int
    contestant_id: str = ""
    player_id: str | None = None
    outcome: int | None = None
    x: float | None = None
    y: float | None = None
    qualifier: tuple[_Qualifier, ...] = ()


class _Live(Struct, rename="camel"):
    match_details: _Details | None = None
    line_up: tuple[_LineUp, ...] = ()
    event: tuple[_Event, ...] = ()


class _Match(Struct, rename="camel"):
    match_info: _Info
    live_data: _Live


class _Stamp(Struct, rename="camel"):
    id: str
    last_updated: str = ""


class _Outline(Struct, rename="camel"):
    match_info: _Stamp
    live_data: dict[str, Any] = {}


def list_matches(folder: Folder) -> Iterator[Listed]:
    logs: dict[str, list[Version]] = defaultdict(list)
    sheets: dict[str, list[Version]] = defaultdict(list)
    listed = set()
    matches_in = lru_cache(2)(_matches_in)  # one MA1 file can hold a whole season

    def match(versions: list[Version], key: str, what: str) -> _Match:
        source = newest(versions, f"match {key}", what)
        return convert(matches_in(source)[key][1], _Match, f"{source}, match {key}")

    def read(key: str) -> Draft | None:
        if not logs[key]:
            return None
        return _read(key, match(sheets[key], key, "MA1 file with lineups"), match(logs[key], key, "MA3 file"))

    for source in folder.each(folder.named("*.json", "*.xml"), "Finding matches"):
        with folder.carrying_on(source):
            for key, (outline, _) in matches_in(source).items():
                listed.add(key)
                for part, versions in (("event", logs), ("lineUp", sheets)):
                    if outline.live_data.get(part):
                        versions[key].append(Version(outline.match_info.last_updated, source))
    for key in folder.each(sorted(listed), "Reading matches"):
        yield Listed(key, partial(read, key))


def _matches_in(source: Source) -> dict[str, tuple[_Outline, object]]:
    """A file holds one match, a list of them under `match`, or none if it is of another kind."""
    if source.path.suffix.lower() == ".json":
        document: Any = source.json(object)
    else:
        document = _as_json(xml.whole(source)) if "matchInfo" in xml.opening(source) else None
    if not isinstance(document, dict):
        return {}
    matches = [document] if "matchInfo" in document else convert(document.get("match", []), list, str(source))
    outlines = [(convert(match, _Outline, str(source)), match) for match in matches]
    return {outline.match_info.id: (outline, match) for outline, match in outlines}


def _as_json(element: xml.Element) -> dict[str, Any]:
    fields: dict[str, Any] = xml.fields(element)
    if element.text and element.text.strip():
        fields.setdefault("name", element.text.strip())
    lists: dict[str, list[object]] = defaultdict(list)
    for child in element:
        tag = xml.tag(child)
        if tag in _XML_LISTS:
            lists[tag].append(_as_json(child))
        else:
            fields |= _as_json(child) if tag in _XML_WRAPPERS else {tag: _as_json(child)}
    return fields | lists


def _read(key: str, sheet: _Match, log: _Match) -> Draft:
    info, details = sheet.match_info, sheet.live_data.match_details or _Details()
    sides = {side.position: (side.id, side.name) for side in info.contestant}
    if sides.keys() != {"home", "away"}:
        raise misshapen(f"match {key}", "it has not one home and one away side")
    draft = Draft(
        key,
        info.tournament_calendar.name,
        info.competition.name,
        datetime.fromisoformat(f"{info.date.removesuffix('Z')}T{info.time.removesuffix('Z') or '12:00'}Z"),
        sides["home"],
        sides["away"],
        annulled=details.match_status in ("Abandoned", "Cancelled"),
    )
    if not info.time:
        draft.notes.append("it has no kick-off time, so noon is taken")
    for line_up in sheet.live_data.line_up:
        draft.lineup(line_up.contestant_id, map(_line, line_up.player))
    read_events(draft, map(_event, log.live_data.event))
    for stated in (log.live_data.match_details, details):  # the sheet has the last word
        if stated and stated.scores and stated.scores.ft:
            draft.score = stated.scores.ft.home, stated.scores.ft.away
    return draft


def _line(player: _Player) -> SheetPlayer:
    return SheetPlayer(
        id=player.player_id,
        name=player.match_name or player.player_id,
        starting=player.position != "Substitute",  # some starters have no `formationPlace`
        role=role_of(player.position) or role_of(player.sub_position),
    )


def _event(raw: _Event) -> Event:
    return Event(
        id=str(raw.id),
        number=raw.event_id,
        type=raw.type_id,
        when=Moment(raw.period_id, 60 * raw.time_min + raw.time_sec),
        team=raw.contestant_id,
        player=raw.player_id,
        outcome=raw.outcome,
        x=raw.x,
        y=raw.y,
        qualifiers={qualifier.qualifier_id: str(qualifier.value) for qualifier in raw.qualifier},
    )
