"""Opta's F24 events with F7 match sheets, both XML."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from functools import partial
from zoneinfo import ZoneInfo

from msgspec import Struct

from gv_stream.feeds.vendors import xml
from gv_stream.feeds.vendors.draft import Draft, Moment
from gv_stream.feeds.vendors.folder import Folder, Listed, Version, newest
from gv_stream.feeds.vendors.opta_events import Event, read_events, role_of
from gv_stream.records.events import SheetPlayer

NEEDS = "an F24 and an F7 XML file for each match"


class _Game(Struct):
    id: str
    game_date: datetime  # London time, wherever the match is played
    home_team_id: str
    home_team_name: str
    away_team_id: str
    away_team_name: str
    competition_name: str = ""
    season_name: str = ""


class _Event(Struct):
    id: str
    event_id: int
    type_id: int
    period_id: int
    min: int
    sec: int
    team_id: str
    player_id: str | None = None
    outcome: int | None = None
    x: float | None = None
    y: float | None = None


class _Qualifier(Struct):
    qualifier_id: int
    value: str | None = None


class _TeamData(Struct, rename="pascal"):
    team_ref: str
    score: int | None = None


class _MatchPlayer(Struct, rename="pascal"):
    player_ref: str
    status: str
    position: str | None = None
    sub_position: str | None = None


def list_matches(folder: Folder) -> Iterator[Listed]:
    logs: dict[str, list[Version]] = defaultdict(list)
    sheets: dict[str, list[Version]] = defaultdict(list)
    for source in folder.named("*.xml"):
        with folder.carrying_on(source):
            top = xml.opening(source)
            if top.keys() >= {"Games", "Game"}:
                logs[top["Game"].get("id", "")].append(Version(top["Games"].get("timestamp", ""), source))
            elif top.keys() >= {"SoccerFeed", "SoccerDocument", "Competition", "MatchData"}:
                match_id = top["SoccerDocument"].get("uID", "").removeprefix("f")
                sheets[match_id].append(Version(top["SoccerFeed"].get("TimeStamp", ""), source))
    for key in folder.each(sorted(logs.keys() | sheets.keys()), "Reading matches"):
        yield Listed(key, partial(_read, f"match {key}", logs[key], sheets[key]))


def _read(place: str, logs: list[Version], sheets: list[Version]) -> Draft | None:
    log = xml.child(xml.whole(newest(logs, place, "F24 file")), "Game") if logs else None
    if log is None or log.find("Event") is None:
        return None
    game = xml.attributes(log, _Game)
    sheet = xml.child(xml.whole(newest(sheets, place, "F7 file")), "SoccerDocument")
    results = {result.get("Type") for result in sheet.iterfind("MatchData/MatchInfo/Result")}
    draft = Draft(
        game.id,
        game.season_name or sheet.findtext("Competition/Stat[@Type='season_name']") or "",
        game.competition_name or sheet.findtext("Competition/Name") or "",
        game.game_date.replace(tzinfo=game.game_date.tzinfo or ZoneInfo("Europe/London")),
        (game.home_team_id, game.home_team_name),
        (game.away_team_id, game.away_team_name),
        annulled=bool(results & {"Abandoned", "Void"}),
    )
    names = {player.get("uID"): _name(player) for player in sheet.iterfind("Team/Player")}
    scores = {}
    for element in sheet.iterfind("MatchData/TeamData"):
        side = xml.attributes(element, _TeamData)
        team = side.team_ref.removeprefix("t")
        scores[team] = side.score
        draft.lineup(team, (_line(line, names) for line in element.iterfind("PlayerLineUp/MatchPlayer")))
    read_events(draft, map(_event, log.iterfind("Event")))
    draft.final_score(*map(scores.get, draft.teams))
    return draft


def _name(player: xml.Element) -> str:
    known, first, last = (player.findtext(f"PersonName/{part}") or "" for part in ("Known", "First", "Last"))
    return known or f"{first} {last}".strip()


def _line(element: xml.Element, names: dict[str | None, str]) -> SheetPlayer:
    line = xml.attributes(element, _MatchPlayer)
    player = line.player_ref.removeprefix("p")
    role = role_of(line.position) or role_of(line.sub_position)
    return SheetPlayer(
        id=player, name=names.get(line.player_ref, player), starting=line.status == "Start", role=role
    )


def _event(element: xml.Element) -> Event:
    raw = xml.attributes(element, _Event)
    qualifiers = (xml.attributes(qualifier, _Qualifier) for qualifier in element.iterchildren("Q"))
    return Event(
        id=raw.id,
        number=raw.event_id,
        type=raw.type_id,
        when=Moment(raw.period_id, 60 * raw.min + raw.sec),
        team=raw.team_id,
        player=raw.player_id,
        outcome=raw.outcome,
        x=raw.x,
        y=raw.y,
        qualifiers={qualifier.qualifier_id: qualifier.value for qualifier in qualifiers},
    )
