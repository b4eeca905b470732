"""The checks that a delivery must pass, which the client and the server both run."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from gv_stream.arena.cross_checks import USE_OUR_IDS, Findings, check_ids, players_in
from gv_stream.football.ledger import Ledger
from gv_stream.records.api import CHOSEN_ID, RatingsBody, Refused, Squad
from gv_stream.records.models import Delivery, Ratings
from gv_stream.records.problems import InputError, Problem, quoted


class Known(NamedTuple):
    """The arena's ids, by match."""

    teams: dict[str, tuple[str, str]]
    players: dict[str, set[str]]

    @classmethod
    def of(cls, squads: Iterable[Squad]) -> "Known":
        known = cls({}, {})
        for squad in squads:
            known.teams[squad.match_id] = squad.teams
            known.players[squad.match_id] = {player.id for player in squad.players}
        return known

    def update(self, ledger: Ledger, match_ids: Iterable[str]) -> None:
        for match_id in match_ids:
            if fixture := ledger.fixture(match_id):
                self.teams[match_id] = fixture.home.id, fixture.away.id
                self.players[match_id] = players_in(match_id, ledger)

    def copy(self) -> "Known":
        return Known(dict(self.teams), dict(self.players))


def check_sender(place: str, sent: RatingsBody | Delivery, participant: str) -> None:
    if sent.participant not in (None, participant):
        cause = f"it names {quoted(sent.participant)}, but the key is that of {quoted(participant)}"
        raise Refused.because("not_yours", place, cause, "use your own name, or your own key")
    if sent.received_at:
        raise Refused.because(
            "stated_time", place, "received_at is stated, but the arena sets it", "leave it out"
        )


def check_chosen_id(place: str, chosen: str) -> str:
    if not re.fullmatch(CHOSEN_ID, chosen):
        raise InputError.of(place, "is not an id", "use 1 to 100 printable ASCII characters, with no spaces")
    return chosen


def check_deliveries(placed: Iterable[tuple[str, Delivery]], known: Known) -> list[str]:
    """Returns warnings, or raises `InputError`. A match with no fixture is to be left out by the caller."""
    findings, ratings = Findings(), list[tuple[str, Ratings]]()
    places: dict[str, str] = {}
    for place, record in placed:
        if (first := places.get(record.match_id)) is not None:
            cause = f"match {quoted(record.match_id)} is at {first} too"
            findings.problems.append(Problem(place, cause, "give each match once"))
        places[record.match_id] = place
        if record.type == "ratings":
            ratings.append((place, record))
        elif (teams := known.teams.get(record.match_id)) is None:
            findings.warnings.append(
                f"{place}: match {quoted(record.match_id)} has no fixture, and is left out."
            )
        elif strangers := set(record.teams).difference(teams):
            cause = f"team {quoted(min(strangers))} is not in match {quoted(record.match_id)}"
            findings.problems.append(Problem(place, cause, "use the fixture's ids for the sides"))
    if not places:
        raise InputError.of("the delivery", "is empty", "give one record on each line")
    if known.teams.keys().isdisjoint(places.keys()):
        raise _none_known(places, known)
    if ratings:
        check_ids(ratings[0][1].participant, ratings, known.players, findings)
    if findings.problems:
        raise InputError(findings.problems)
    return findings.warnings


def _none_known(places: dict[str, str], known: Known) -> Refused:
    match_id, place = next(iter(places.items()))
    lacking = "has no fixture" if len(places) == 1 else "and the others have no fixture"
    ours = f"the arena's ids are like {quoted(min(known.teams))}" if known.teams else "the arena has none yet"
    return Refused.because("unknown_match", place, f"match {quoted(match_id)} {lacking}: {ours}", USE_OUR_IDS)


def in_order(participant: str, match_id: str, ratings: dict[str, float]) -> Ratings:
    """The same ratings give the same bytes and so the same digest, however their rows were sorted."""
    return Ratings(participant=participant, match_id=match_id, ratings=dict(sorted(ratings.items())))
