"""The public Wyscout download: its files, its fixtures and its team sheets."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial
from typing import NamedTuple

from msgspec import Raw, Struct

from gv_stream.feeds.vendors.draft import Draft
from gv_stream.feeds.vendors.files import FETCH_AGAIN, Source, decode
from gv_stream.feeds.vendors.folder import Folder, Listed, by_stem, newest
from gv_stream.feeds.vendors.wyscout_events import Event, Sheet, Side, read_events
from gv_stream.records.events import Role, SheetPlayer
from gv_stream.records.problems import InputError

NEEDS = "matches_*.json and events_*.json, loose or zipped, with players.json and teams.json"
_ROLES: dict[str, Role] = {"GK": "GK", "DF": "DF", "MD": "MF", "FW": "FW"}
_JULY = 7


class _Role(Struct):
    code2: str = ""


class _Player(Struct, rename="camel"):
    wy_id: int
    short_name: str = ""
    role: _Role | None = None


class _Team(Struct, rename="camel"):
    wy_id: int
    name: str
    type: str = "club"


class _Match(Struct, rename="camel"):
    wy_id: int
    dateutc: datetime
    teams_data: dict[str, Side]
    season_id: int | None = None
    status: str = "Played"


class _OfMatch(Struct, rename="camel", gc=False):
    match_id: int


class _Names(NamedTuple):
    players: dict[int, _Player]
    teams: dict[int, _Team]


def list_matches(folder: Folder) -> Iterator[Listed]:
    files = by_stem(folder.named("matches_*.json", "events_*.json", "players.json", "teams.json"))
    leagues = sorted({stem.partition("_")[2] for stem in files} - {""})
    if not leagues:
        return

    def file(stem: str) -> Source:
        return newest(files.get(stem, ()), str(folder.path), f"{stem}.json")

    names = _Names(
        {player.wy_id: player for player in folder.entries(file("players"), _Player)},
        {team.wy_id: team for team in folder.entries(file("teams"), _Team)},
    )
    for league in leagues:
        with folder.carrying_on(league):
            events = file(f"events_{league}") if f"events_{league}" in files else None
            yield from _league(folder, league.replace("_", " "), file(f"matches_{league}"), events, names)


def _league(
    folder: Folder, league: str, listing: Source, log: Source | None, names: _Names
) -> Iterator[Listed]:
    """Only one league's file is in memory at a time, and only one match's events are decoded."""
    matches = folder.entries(listing, _Match)
    matches.sort(key=lambda match: (match.dateutc.isoformat(), match.wy_id))
    openers = {match.season_id: match for match in reversed(matches)}
    texts = _texts_by_match(log) if log else {}

    def read(match: _Match) -> Draft | None:
        if match.wy_id not in texts:
            return None
        text = b"[" + b",".join(texts[match.wy_id]) + b"]"
        events = decode(text, list[Event], f"{log}, match {match.wy_id}")
        return _read(match, events, _season(openers[match.season_id], names), league, names)

    for match in folder.each(matches, f"Reading {league}"):
        yield Listed(str(match.wy_id), partial(read, match))
    unlisted = texts.keys() - {match.wy_id for match in matches}
    texts.clear()  # the caller still holds `read` while the next league is loaded
    if unlisted:
        cause = (
            f"has events of {len(unlisted):,} matches that {listing} does not give, such as {min(unlisted)}"
        )
        raise InputError.of(str(log), cause, FETCH_AGAIN)


def _texts_by_match(log: Source) -> dict[int, list[Raw]]:
    """Each event's JSON, as a view of the file's bytes."""
    text = log.text()
    texts: dict[int, list[Raw]] = defaultdict(list)
    for event, raw in zip(
        decode(text, list[_OfMatch], str(log)), decode(text, list[Raw], str(log)), strict=True
    ):
        texts[event.match_id].append(raw)
    return texts


def _season(opener: _Match, names: _Names) -> str:
    """The files name no season. A tournament is known by its year, a league by its autumn and spring."""
    teams = (names.teams.get(side.team_id) for side in opener.teams_data.values())
    if any(team and team.type == "national" for team in teams):
        return str(opener.dateutc.year)
    autumn = opener.dateutc.year - (opener.dateutc.month < _JULY)
    return f"{autumn}/{(autumn + 1) % 100:02}"


def _read(match: _Match, events: list[Event], season: str, league: str, names: _Names) -> Draft:
    by_side = {side.side: side for side in match.teams_data.values()}
    if by_side.keys() != {"home", "away"}:
        raise InputError.of(f"match {match.wy_id}", "has not one home and one away side", FETCH_AGAIN)
    sides = by_side["home"], by_side["away"]
    home, away = ((side.team_id, _team_name(side.team_id, names)) for side in sides)
    kickoff = match.dateutc.replace(tzinfo=match.dateutc.tzinfo or UTC)
    draft = Draft(match.wy_id, season, league, kickoff, home, away, annulled=match.status == "Cancelled")
    for side in sides:
        draft.lineup(side.team_id, _sheet(side.sheet, names))
    read_events(draft, sides, events, played_out=match.status == "Played")
    return draft


def _sheet(sheet: Sheet, names: _Names) -> Iterator[SheetPlayer]:
    for starting, lines in ((True, sheet.lineup), (False, sheet.bench)):
        for player_id in filter(None, (line.player_id for line in lines)):
            known = names.players.get(player_id) or _Player(player_id, str(player_id))
            role = _ROLES.get(known.role.code2) if known.role else None
            yield SheetPlayer(
                id=str(player_id), name=_unescaped(known.short_name), starting=starting, role=role
            )


def _team_name(team_id: int, names: _Names) -> str:
    return _unescaped(names.teams[team_id].name) if team_id in names.teams else str(team_id)


def _unescaped(name: str) -> str:
    """The download escapes names twice."""
    return re.sub(r"(\\u[0-9a-fA-F]{4})+", lambda escapes: json.loads(f'"{escapes[0]}"'), name)
