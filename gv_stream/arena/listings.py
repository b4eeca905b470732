"""The football as providers read it: fixtures with their deadlines, squads and actions."""

import numpy as np

from gv_stream.boards.element.sums import judge_rows
from gv_stream.football.ledger import Ledger
from gv_stream.football.match import Match
from gv_stream.records.api import Listing, MatchActions, Refused, Squad, SquadPlayer
from gv_stream.records.events import SheetPlayer
from gv_stream.records.models import Actions, Fixture
from gv_stream.records.problems import quoted
from gv_stream.records.settings import Settings
from gv_stream.records.times import NEVER, to_datetime
from gv_stream.records.vocabulary import ACTIONS, SHAPE, STATES, ZONES


def fixtures_of(ledger: Ledger, season: str | None, now: int) -> list[Fixture]:
    """By default, the latest season's and any other that can still be delivered for. In kick-off order."""
    chosen = ledger.choose_season(season)
    excused = {match_id for (_, match_id), until in ledger.exceptions.items() if (until.value or 0) >= now}

    def is_open(match_id: str) -> bool:
        return season is None and (now <= ledger.facts[match_id].due_at < NEVER or match_id in excused)

    fixtures = [f for f in ledger.fixtures() if f.season == chosen or is_open(f.match_id)]
    return sorted(fixtures, key=lambda fixture: (fixture.kickoff, fixture.match_id))


def fixture_named(ledger: Ledger, match_id: str) -> Fixture:
    if fixture := ledger.fixture(match_id):
        return fixture
    raise Refused.because("not_found", "match_id", f"{quoted(match_id)} has no fixture", "check the id")


def listings_of(ledger: Ledger, season: str | None, now: int) -> list[Listing]:
    return [_listing_of(ledger, fixture) for fixture in fixtures_of(ledger, season, now)]


def _listing_of(ledger: Ledger, fixture: Fixture) -> Listing:
    facts = ledger.facts[fixture.match_id]
    return Listing(
        match_id=fixture.match_id,
        season=fixture.season,
        competition=fixture.competition,
        kickoff=fixture.kickoff,
        home=fixture.home,
        away=fixture.away,
        due_at=None if (due_at := facts.due_at) == NEVER else to_datetime(due_at),
        finished=fixture.match_id in ledger.finished,
        annulled=fixture.annulled,
        has_actions=facts.actions.value is not None,
    )


def squad_of(ledger: Ledger, fixture: Fixture) -> Squad:
    listed: dict[str, tuple[str, SheetPlayer]] = {}
    for event in ledger.facts[fixture.match_id].events():
        if event.kind == "lineup":
            listed |= {player["id"]: (event.team_id, player) for player in event.players}
        elif event.kind == "substitution":
            unlisted = SheetPlayer(id=event.replacement_id, name="", starting=False, role=None)
            listed.setdefault(event.replacement_id, (event.team_id, unlisted))
    match = ledger.finished.get(fixture.match_id)
    spells = match.sides[0].spells | match.sides[1].spells if match else {}
    seconds = {player: spell.end - spell.start for player, spell in spells.items()}
    return Squad(
        match_id=fixture.match_id,
        teams=(fixture.home.id, fixture.away.id),
        players=[
            SquadPlayer(**player, team_id=team_id, seconds=seconds.get(player["id"], 0) if match else None)
            for team_id, player in listed.values()
        ],
    )


def played_actions(ledger: Ledger, match_id: str) -> tuple[Actions, Match]:
    actions = ledger.facts[fixture_named(ledger, match_id).match_id].actions.value
    if actions is None or match_id not in ledger.finished:
        cause = f"{quoted(match_id)} is not finished, or the arena has no actions for it"
        raise Refused.because(
            "not_found", "match_id", cause, "ask when its fixture says finished and has_actions"
        )
    return actions, ledger.finished[match_id]


def actions_of(actions: Actions, match: Match, settings: Settings) -> MatchActions:
    """With the true state and the outcome, as the audited score sees them."""
    judged = judge_rows(actions, match, settings)
    rows = judged.rows

    def named(names: tuple[str, ...] | list[str], indexes: np.typing.ArrayLike) -> list[str]:
        return list(np.array(names, object)[np.asarray(indexes)])

    return MatchActions(
        match_id=actions.match_id,
        team_id=named(actions.teams, rows["team"]),
        player_id=named(actions.players, rows["player"]),
        period=rows["period"].tolist(),
        minute=(rows["clock"] // 60).tolist(),
        second=(rows["clock"] % 60).tolist(),
        zone=named(ZONES, rows["zone"]),
        action=named(ACTIONS, rows["action"]),
        state=named(STATES, judged.labels % SHAPE[2]),
        outcome=(judged.outcomes * (judged.waits <= settings.outcome_seconds)).tolist(),
    )
