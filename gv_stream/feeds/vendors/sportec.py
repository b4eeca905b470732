"""Sportec's match information and events, both XML. Events carry only the time of day."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from functools import partial
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct, field

from gv_stream.feeds.vendors import touches, xml
from gv_stream.feeds.vendors.draft import PERIOD_STARTS, Draft, Moment, Score
from gv_stream.feeds.vendors.folder import Folder, Listed, Version, newest
from gv_stream.records.events import Role, SheetPlayer

NEEDS = "a match information and an events XML file for each match"
_PERIODS = {"firstHalf": 1, "secondHalf": 2, "firstHalfExtra": 3, "secondHalfExtra": 4}
# The first of these tags that an event has decides its action.
_ACTIONS = {
    "ShotAtGoal": touches.SHOT,
    **dict.fromkeys(("CornerKick", "FreeKick", "GoalKick", "ThrowIn"), touches.SET_PIECE),
    "Cross": touches.CROSS,
    "Play": touches.PASS,
    "TacklingGame": touches.DUEL,
    "Run": touches.CARRY,
    **dict.fromkeys(("OtherBallAction", "BallClaiming", "OwnGoal", "Foul"), touches.OTHER),
}
_ACTIONS_BY_FIELD = {
    ("DefensiveClearance", "true"): touches.CLEARANCE,
    ("Type", "InterceptedBall"): touches.INTERCEPTION,
    ("Type", "BallHeld"): touches.KEEPING,
    ("GoalKeeperAction", "throwOut"): touches.KEEPING,
}
# Each player whom an action can name, with the attribute that gives his team.
_ACTORS = {"Player": "Team", "Winner": "WinnerTeam", "Loser": "LoserTeam", "Fouler": "TeamFouler"}
_Time = Annotated[datetime, Meta(tz=True)]
_Metres = Annotated[float, Meta(gt=0, lt=1_000)]


class _General(Struct, rename="pascal"):
    match_id: str
    season: str
    competition_name: str
    home_team_id: str
    home_team_name: str
    guest_team_id: str
    guest_team_name: str
    kickoff_time: _Time | None = None
    result: str = ""


class _Pitch(Struct, rename="pascal"):
    pitch_x: _Metres = 105.0
    pitch_y: _Metres = 68.0


class _Player(Struct, rename="pascal"):
    person_id: str
    starting: bool
    shortname: str = ""
    playing_position: str = ""


class _Head(Struct, rename="pascal"):
    event_id: str
    event_time: _Time
    x: float | None = field(name="X-Position", default=None)
    y: float | None = field(name="Y-Position", default=None)
    source_x: float | None = field(name="X-Source-Position", default=None)
    source_y: float | None = field(name="Y-Source-Position", default=None)


class _Event(NamedTuple):
    head: _Head
    tags: set[str]
    fields: dict[str, str]  # of all its nested elements, the outer before the inner


def list_matches(folder: Folder) -> Iterator[Listed]:
    logs: dict[str, list[Version]] = defaultdict(list)
    sheets: dict[str, list[Version]] = defaultdict(list)
    for source in folder.named("*.xml"):
        with folder.carrying_on(source):
            top = xml.opening(source)  # tracking files lie beside these, and are far too big to read
            for tag, versions in (("General", sheets), ("Event", logs)):
                if top.keys() >= {"PutDataRequest", tag}:
                    made_at = top["PutDataRequest"].get("MessageTime", "")
                    versions[top[tag].get("MatchId", "")].append(Version(made_at, source))
    for key in folder.each(sorted(logs.keys() | sheets.keys()), "Reading matches"):
        yield Listed(key, partial(_read, f"match {key}", logs[key], sheets[key]))


def _read(place: str, logs: list[Version], sheets: list[Version]) -> Draft | None:
    if not logs:
        return None
    sheet = xml.child(xml.whole(newest(sheets, place, "match information file")), "MatchInformation")
    general = xml.attributes(xml.child(sheet, "General"), _General)
    log = xml.whole(newest(logs, place, "events file"))
    events = sorted(map(_event, log.iter("Event")), key=lambda event: event.head.event_time)
    if not events:
        return None
    draft = Draft(
        general.match_id,
        general.season,
        general.competition_name,
        general.kickoff_time or events[0].head.event_time,
        (general.home_team_id, general.home_team_name),
        (general.guest_team_id, general.guest_team_name),
    )
    pitch = xml.attributes(xml.child(sheet, "Environment"), _Pitch)
    draft.pitch = pitch.pitch_x, pitch.pitch_y
    came_on_as = {event.fields.get("PlayerIn"): event.fields.get("PlayingPosition", "") for event in events}
    team_of: dict[str, str] = {}
    for team in sheet.iterfind("Teams/Team"):
        players = [xml.attributes(player, _Player) for player in team.iterfind("Players/Player")]
        draft.lineup(team.get("TeamId", ""), (_line(p, came_on_as.get(p.person_id, "")) for p in players))
        team_of |= dict.fromkeys((player.person_id for player in players), team.get("TeamId", ""))
    _play(draft, events, team_of, _score(general.result))
    return draft


def _event(element: xml.Element) -> _Event:
    nested = list(element.iterdescendants())
    if nested and nested[0].tag in ("Delete", "GoalDisallowed"):
        nested = []
    fields = {name: value for part in reversed(nested) for name, value in xml.fields(part).items()}
    return _Event(xml.attributes(element, _Head), {part.tag for part in nested}, fields)


def _line(player: _Player, came_on_as: str) -> SheetPlayer:
    role = _role(player.playing_position or came_on_as)
    return SheetPlayer(id=player.person_id, name=player.shortname, starting=player.starting, role=role)


def _role(position: str) -> Role | None:
    """German initials: Torwart, Verteidiger, Stürmer and the two Außen; the rest are midfield."""
    if position == "TW":
        return "GK"
    if "V" in position:
        return "DF"
    if "ST" in position or position in ("LA", "RA", "MS"):
        return "FW"
    return "MF" if position else None


def _score(text: str) -> Score | None:
    home, _, away = text.partition(":")
    return (int(home), int(away)) if home.isdecimal() and away.isdecimal() else None


def _play(draft: Draft, events: list[_Event], team_of: dict[str, str], result: Score | None) -> None:
    period, started, playing = 0, events[0].head.event_time, False
    team_left = ""  # the side whose own goal is at x = 0
    after_regular_time = None
    went_on = False  # to extra time or a shoot-out, whose goals `result` may count
    for event in events:
        section = _PERIODS.get(event.fields.get("GameSection", ""), 0)
        if "KickOff" in event.tags and section > period:
            period, started, playing = section, event.head.event_time, True
            # Older files state it only once.
            team_left = event.fields.get("TeamLeft") or draft.opponent(team_left)
        if not period:
            continue
        went_on |= period > 2 or (period == 2 and not playing and "ShotAtGoal" in event.tags)
        when = Moment(period, PERIOD_STARTS[period] + int((event.head.event_time - started).total_seconds()))
        if not playing:
            # In a break, a change takes effect as the next period starts. A shot here is of a shoot-out.
            if period + 1 in PERIOD_STARTS:
                _change(draft, event, Moment(period + 1, PERIOD_STARTS[period + 1]))
        elif "FinalWhistle" in event.tags:
            playing = False
            if event.fields.get("BreakingOff") != "true":
                draft.period_end(when)
            if period == 2:
                after_regular_time = _score(event.fields.get("FinalResult", ""))
        else:
            _change(draft, event, when)
            _goal(draft, event, when, team_of)
            _touch(draft, event, when, team_left)
    draft.score = after_regular_time if went_on else result or after_regular_time
    if draft.score is None and result:
        draft.final_score(*result)


def _change(draft: Draft, event: _Event, when: Moment) -> None:
    fields, team = event.fields, event.fields.get("Team", "")
    if "Substitution" in event.tags:
        draft.substitution(when, team, fields.get("PlayerOut"), fields.get("PlayerIn"))
    elif "Caution" in event.tags and fields.get("CardColor") in ("red", "yellowRed"):
        draft.sending_off(when, team, fields.get("Player"))


def _goal(draft: Draft, event: _Event, when: Moment, team_of: dict[str, str]) -> None:
    team = event.fields.get("Team", "")
    if "OwnGoal" in event.tags:
        # The sheet says whose player he is, whichever side the event is filed under.
        conceding = team_of.get(event.fields.get("Player", ""), team)
        draft.goal(event.head.event_id, when, draft.opponent(conceding))
    elif "SuccessfulShot" in event.tags:
        draft.goal(event.head.event_id, when, team)


def _touch(draft: Draft, event: _Event, when: Moment, team_left: str) -> None:
    action = next((action for tag, action in _ACTIONS.items() if tag in event.tags), None)
    head = event.head
    x, y = (head.x, head.y) if head.source_x is None else (head.source_x, head.source_y)
    if action is None or x is None or y is None or not team_left:
        return
    action = next(
        (exact for pair, exact in _ACTIONS_BY_FIELD.items() if pair in event.fields.items()), action
    )
    length, width = draft.pitch
    for actor, side in _ACTORS.items():
        if actor in event.fields and (team := event.fields.get(side)):
            along, across = (x, y) if team == team_left else (length - x, width - y)
            draft.touches.append((team, event.fields[actor], *when, along, across, action))
