"""StatsBomb's open-data layout: `matches/`, `lineups/` and `events/`."""

from collections.abc import Iterator
from datetime import date, datetime, time
from functools import partial

from msgspec import Struct, field

from gv_stream.feeds.vendors import touches
from gv_stream.feeds.vendors.draft import PERIOD_STARTS, Draft, Moment
from gv_stream.feeds.vendors.files import Source
from gv_stream.feeds.vendors.folder import Folder, Listed, Version, by_stem, newest
from gv_stream.records.events import Role, SheetPlayer
from gv_stream.records.problems import Problem

NEEDS = "the folders matches, lineups and events"
_LENGTH, _WIDTH = 120.0, 80.0
_ACTIONS = {
    "Pass": touches.PASS,
    "Carry": touches.CARRY,
    "Shot": touches.SHOT,
    "Interception": touches.INTERCEPTION,
    "Clearance": touches.CLEARANCE,
    "Goal Keeper": touches.KEEPING,
    **dict.fromkeys(("Duel", "Dribble", "Dribbled Past", "Dispossessed", "50/50"), touches.DUEL),
    **dict.fromkeys(
        ("Ball Recovery", "Block", "Foul Committed", "Miscontrol", "Own Goal Against", "Shield"),
        touches.OTHER,
    ),
}
_RESTARTS = {"Corner", "Free Kick", "Goal Kick", "Throw-in"}
_ROLES: dict[int, Role] = {
    1: "GK",
    **dict.fromkeys(range(2, 9), "DF"),
    **dict.fromkeys((*range(9, 17), 18, 19, 20), "MF"),
    **dict.fromkeys((17, *range(21, 26)), "FW"),
}


class _Named(Struct, frozen=True, gc=False):
    id: int = 0
    name: str = ""


class _Detail(Struct, frozen=True, gc=False):
    """The fields that matter from any of the objects that an event's type adds."""

    type: _Named = _Named()
    outcome: _Named = _Named()
    body_part: _Named = _Named()
    card: _Named = _Named()
    replacement: _Named = _Named()
    cross: bool = False
    permanent: bool = False
    match_suspended: bool = False


class _Starter(Struct):
    player: _Named
    position: _Named = _Named()


class _Tactics(Struct):
    lineup: list[_Starter]


class _Event(Struct, gc=False):
    id: str
    period: int
    minute: int
    second: int
    type: _Named
    team: _Named
    player: _Named = _Named()
    location: tuple[float, ...] | None = None
    tactics: _Tactics | None = None
    pass_: _Detail = field(name="pass", default=_Detail())
    shot: _Detail = _Detail()
    goalkeeper: _Detail = _Detail()
    substitution: _Detail = _Detail()
    foul_committed: _Detail = _Detail()
    bad_behaviour: _Detail = _Detail()
    player_off: _Detail = _Detail()
    half_end: _Detail = _Detail()

    @property
    def when(self) -> Moment:
        return Moment(self.period, 60 * self.minute + self.second)


class _Position(Struct):
    position_id: int


class _Player(Struct):
    player_id: int
    player_name: str
    player_nickname: str | None = None
    positions: tuple[_Position, ...] = ()


class _Squad(Struct):
    team_id: int
    lineup: list[_Player]


class _Home(Struct):
    home_team_id: int
    home_team_name: str


class _Away(Struct):
    away_team_id: int
    away_team_name: str


class _Competition(Struct):
    competition_name: str


class _Season(Struct):
    season_name: str


class _Match(Struct):
    match_id: int
    match_date: date
    competition: _Competition
    season: _Season
    home_team: _Home
    away_team: _Away
    kick_off: time | None = None
    home_score: int | None = None
    away_score: int | None = None


def list_matches(folder: Folder) -> Iterator[Listed]:
    files = folder.named("*.json")
    events, lineups = (by_stem([s for s in files if s.path.parent.name == n]) for n in ("events", "lineups"))
    matches: dict[str, _Match] = {}
    # Zipped listings go first, so that a loose copy replaces them.
    for listing in sorted(filter(_is_listing, files), key=lambda source: source.member is None):
        with folder.carrying_on(listing):
            matches |= {str(match.match_id): match for match in folder.entries(listing, _Match)}
    in_order = sorted(matches, key=lambda key: (matches[key].match_date, key))
    for key in folder.each(in_order, "Reading matches"):
        yield Listed(key, partial(_read, folder, matches[key], events.get(key, []), lineups.get(key, [])))
    for key in sorted(events.keys() - matches.keys()):
        cause = "is of a match that no file under matches/ gives"
        folder.problems.append(Problem(str(events[key][0].source), cause, "add the file of its season"))


def _is_listing(source: Source) -> bool:
    """In `matches/` or a competition's folder there, even if the whole download is called `matches`."""
    parent = source.path.parent
    return "matches" in parent.parts[-2:] and parent.name not in ("events", "lineups", "three-sixty")


def _read(folder: Folder, match: _Match, logs: list[Version], lineups: list[Version]) -> Draft | None:
    place = f"match {match.match_id}"
    events = newest(logs, place, "events file").json(list[_Event]) if logs else []
    if not events:
        return None
    kick_off = match.kick_off or time(12)
    draft = Draft(
        match.match_id,
        match.season.season_name,
        match.competition.competition_name,
        datetime.combine(match.match_date, kick_off, kick_off.tzinfo or folder.zone),
        (match.home_team.home_team_id, match.home_team.home_team_name),
        (match.away_team.away_team_id, match.away_team.away_team_name),
    )
    if match.kick_off is None:
        draft.notes.append("it has no kick-off time, so noon is taken")
    draft.pitch = _LENGTH, _WIDTH
    squads = {
        squad.team_id: squad.lineup for squad in newest(lineups, place, "lineups file").json(list[_Squad])
    }
    for event in events:
        if event.type.name == "Starting XI" and event.tactics:
            draft.lineup(event.team.id, _sheet(event.tactics.lineup, squads.get(event.team.id, [])))
        elif event.period in PERIOD_STARTS:
            _take(draft, event)
    if _ends_suspended(events):
        draft.broken_off()
    draft.final_score(match.home_score, match.away_score)
    return draft


def _ends_suspended(events: list[_Event]) -> bool:
    """A suspension that another whistle follows was only an interruption."""
    whistles = [event for event in events if event.type.name == "Half End"]
    last = max((whistle.when for whistle in whistles), default=None)
    return any(whistle.half_end.match_suspended for whistle in whistles if whistle.when == last)


def _sheet(starters: list[_Starter], squad: list[_Player]) -> Iterator[SheetPlayer]:
    """Only names and roles come from the lineups file, whose spells ignore sendings-off."""
    names = {player.player_id: player.player_nickname or player.player_name for player in squad}
    for player in squad:
        role = _ROLES.get(player.positions[0].position_id) if player.positions else None
        yield SheetPlayer(id=str(player.player_id), name=names[player.player_id], starting=False, role=role)
    for starter in starters:
        name, role = names.get(starter.player.id, starter.player.name), _ROLES.get(starter.position.id)
        yield SheetPlayer(id=str(starter.player.id), name=name, starting=True, role=role)


def _take(draft: Draft, event: _Event) -> None:
    kind, when, team, player = event.type.name, event.when, event.team.id, event.player.id
    action = _action(event)
    if action is not None and event.location:
        along, from_left = event.location[:2]
        draft.touches.append((team, player, *when, along, _WIDTH - from_left, action))

    if kind == "Shot" and event.shot.outcome.name == "Goal":
        draft.goal(event.id, when, team)
    elif kind == "Own Goal Against":  # its twin, Own Goal For, is the same goal
        draft.goal(event.id, when, draft.opponent(team))
    elif kind == "Substitution":
        draft.substitution(when, team, player, event.substitution.replacement.id)
    elif kind == "Half End":
        draft.period_end(when)
    elif event.player_off.permanent:
        draft.leaves(when, team, player)
    elif (event.foul_committed.card.name or event.bad_behaviour.card.name) in ("Red Card", "Second Yellow"):
        draft.sending_off(when, team, player)


def _action(event: _Event) -> int | None:
    if event.pass_.type.name in _RESTARTS:
        return touches.SET_PIECE
    if event.pass_.cross:
        return touches.CROSS
    if event.pass_.body_part.name == "Keeper Arm":
        return touches.KEEPING
    if event.goalkeeper.type.name == "Shot Faced":  # he only watches it
        return None
    return _ACTIONS.get(event.type.name)
