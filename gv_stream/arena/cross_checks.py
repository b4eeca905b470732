"""Faults that no single record shows: a team that is not in its match, ids that match nobody."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from gv_stream.arena.log import PROVIDERS_WRITE
from gv_stream.football.ledger import Ledger
from gv_stream.records.models import Elements, Entry, Events, Fixture, Ratings, matches_of
from gv_stream.records.problems import Problem, quoted

USE_OUR_IDS = "use the arena's ids, or map yours to them with --ids"


@dataclass
class Findings:
    problems: list[Problem] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


@dataclass
class _Strays:
    """Ratings with one kind of unknown id."""

    ratings: int = 0
    first: str = ""

    def note(self, ratings: int, fault: str) -> None:
        self.ratings += ratings
        self.first = self.first or fault


def check_batch(placed: Sequence[tuple[str, Entry]], ledger: Ledger, now: int) -> Findings:
    """What is wrong with an operator's records, given what the log holds. The ledger is left as it is."""
    together, problems = Ledger(), []
    for match_id in {m for _, entry in placed for m in matches_of(entry.record)} & ledger.facts.keys():
        together.facts[match_id] = ledger.facts[match_id].copy()
    for place, entry in placed:
        if entry.record.type in ("fixture", "events"):
            together.add(entry)
        if entry.received_at > now:
            problems.append(Problem(place, "received_at is in the future", "state a time that is past"))
        elif not entry.imported and entry.record.type in PROVIDERS_WRITE:
            problems.append(
                Problem(place, "a delivery must come from its provider", "use gv submit, or gv load")
            )
    findings = cross_check(placed, together)
    return Findings(problems + findings.problems, findings.warnings)


def cross_check(placed: Iterable[tuple[str, Entry]], ledger: Ledger) -> Findings:
    """Check records against a ledger that holds the football. What a later record corrected is no fault."""
    findings = Findings()
    no_fixture: dict[str, str] = {}
    deliveries: defaultdict[str, list[tuple[str, Ratings]]] = defaultdict(list)
    for place, (record, *_) in placed:
        if record.type == "ratings":
            deliveries[record.participant].append((place, record))
        elif record.type == "events":
            if fixture := ledger.fixture(record.match_id):
                findings.problems += _strange_teams(place, record, fixture, ledger)
            else:
                no_fixture.setdefault(record.match_id, place)
    if no_fixture:
        match_id, place = next(iter(no_fixture.items()))
        findings.warnings.append(
            f"{place}: match {quoted(match_id)} has events and no fixture, so it is left out"
            f" ({len(no_fixture):,} such in all)."
        )
    fixtures = ledger.fixtures() if deliveries else []
    squads = {fixture.match_id: players_in(fixture.match_id, ledger) for fixture in fixtures}
    for participant, sent in deliveries.items():
        check_ids(participant, sent, squads, findings)
    return findings


def unknown_players(record: Elements, ledger: Ledger) -> bool:
    """Whether none of the players that a delivery names is on the match's team sheets."""
    named, squad = set(filter(None, record.players)), players_in(record.match_id, ledger)
    return bool(named and squad) and named.isdisjoint(squad)


def players_in(match_id: str, ledger: Ledger) -> set[str]:
    """Everybody who is on a team sheet of the match or came on in it."""
    players: set[str] = set()
    for event in ledger.facts[match_id].events():
        if event.kind == "lineup":
            players.update([player["id"] for player in event.players])
        elif event.kind == "substitution":
            players.add(event.replacement_id)
    return players


def _strange_teams(place: str, record: Events, fixture: Fixture, ledger: Ledger) -> list[Problem]:
    teams = fixture.home.id, fixture.away.id
    return [
        Problem(
            place,
            f"event {quoted(event.id)} names team {quoted(team)}, which is not in match"
            f" {quoted(record.match_id)} ({quoted(teams[0])} against {quoted(teams[1])})",
            "correct the team_id, or void the event",
        )
        for event in record.events
        if (team := getattr(event, "team_id", teams[0])) not in teams
        and event in ledger.facts[record.match_id].events()
    ]


def check_ids(
    participant: str, sent: list[tuple[str, Ratings]], squads: dict[str, set[str]], findings: Findings
) -> None:
    """Ids of which none is the arena's are a problem. A few strange ones are left out, with a warning."""
    no_fixture, strangers, checked = _Strays(), _Strays(), 0
    for place, record in sent:
        squad = squads.get(record.match_id)
        if squad is None:
            no_fixture.note(len(record.ratings), f"{place}: match {quoted(record.match_id)} has no fixture")
        elif squad:
            checked += len(record.ratings)
            if not squad.issuperset(record.ratings):
                unknown = [player for player in record.ratings if player not in squad]
                strangers.note(len(unknown), f"{place}: player {quoted(unknown[0])} is not in that match")

    name = quoted(participant)
    if squads and no_fixture.ratings and not any(record.match_id in squads for _, record in sent):
        place, record = sent[0]
        cause = f"no match that {name} rates has a fixture: it has ids like {quoted(record.match_id)}"
        findings.problems.append(
            Problem(place, f"{cause}, the arena like {quoted(min(squads))}", USE_OUR_IDS)
        )
    elif 0 < strangers.ratings == checked:
        place, record = next((p, r) for p, r in sent if r.ratings and squads.get(r.match_id))
        cause = f"the player ids of {name} match nobody: it has ids like {quoted(min(record.ratings))}"
        ours = quoted(min(squads[record.match_id]))
        findings.problems.append(Problem(place, f"{cause}, the team sheets like {ours}", USE_OUR_IDS))
    else:
        findings.warnings += [
            f"{strays.first}. In all, {strays.ratings:,} such ratings by {name} are left out."
            for strays in (no_fixture, strangers)
            if strays.ratings
        ]
