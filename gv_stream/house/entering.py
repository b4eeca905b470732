"""Running the house models: live through the public client, or over a past season's records."""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial

import polars as pl

from gv_stream.arena import listings
from gv_stream.client.client import Client
from gv_stream.football.ledger import Ledger
from gv_stream.house.models import MODELS, Model, Played
from gv_stream.records.api import Delivered, Listing, MatchActions, Squad
from gv_stream.records.progress import Report, quietly
from gv_stream.records.settings import Settings


def enter(client: Client, name: str, report: Report = quietly) -> Iterator[Delivered]:
    """Deliver the finished matches that are owed, and nothing else."""
    for model in (model for model in MODELS if model.name == name):
        owed = [line.match for line in client.status(type=model.type).owed(everywhere=True)]
        for season in sorted({match.season for match in owed if match.finished}):
            wanted = {match.match_id for match in owed}
            matches = _in_deadline_order(
                client.fixtures(season), client.squads(season), client.actions, report
            )
            if (table := _table(model, matches, wanted)) is not None:
                yield client.submit(table, type=model.type)


def past_tables(ledger: Ledger, report: Report = quietly) -> Iterator[tuple[Model, pl.DataFrame]]:
    """What each model would have delivered for every season in the ledger."""

    def actions(match_id: str) -> MatchActions:
        return listings.actions_of(*listings.played_actions(ledger, match_id), Settings())

    ledger.settle()
    fixtures = [listings.listing_of(ledger, fixture) for fixture in ledger.fixtures()]
    seasons = [[match for match in fixtures if match.season == season] for season in ledger.seasons()]
    squads = [listings.squad_of(ledger, fixture) for fixture in ledger.fixtures()]
    in_order = partial(_in_deadline_order, squads=squads, actions=actions, report=report)
    for model in MODELS:
        tables = [_table(model, in_order(season), ledger.facts) for season in seasons]
        if tables := [table for table in tables if table is not None]:
            yield model, pl.concat(tables)


def _in_deadline_order(
    fixtures: Iterable[Listing],
    squads: Iterable[Squad],
    actions: Callable[[str], MatchActions],
    report: Report,
) -> Iterator[Played]:
    """A match ends before its own deadline, and so before that of every match after it here."""
    by_match = {squad.match_id: squad for squad in squads}
    due = sorted((m.due_at, m.match_id, m.has_actions) for m in fixtures if m.finished and m.due_at)
    for done, (_, match_id, has_actions) in enumerate(due):
        report("Valuing matches", done, len(due))
        yield Played(by_match[match_id], actions(match_id) if has_actions else None)


def _table(model: Model, matches: Iterable[Played], wanted: Collection[str]) -> pl.DataFrame | None:
    tables = [table for match_id, table in model.run(matches) if match_id in wanted and len(table)]
    return pl.concat(tables) if tables else None
