"""A season's element board. It sums a match when a row first needs it, and again only if it changes."""

from collections.abc import Hashable, Iterable
from functools import partial
from itertools import combinations

import numpy as np

from gv_stream.boards.delivered import Delivered
from gv_stream.boards.element.disagreement import Mapper
from gv_stream.boards.element.match_cache import MatchCache
from gv_stream.boards.element.row import Evidence, Scorer
from gv_stream.boards.element.splits import Splits
from gv_stream.boards.element.sums import MatchSums, sum_match
from gv_stream.boards.played import Played, Turnover
from gv_stream.boards.results import Disagreement, ElementRow
from gv_stream.football.deadlines import Standing
from gv_stream.football.ledger import Changes, Ledger
from gv_stream.football.outlines import elements_of
from gv_stream.records.models import Actions, Entry
from gv_stream.records.settings import Settings


class Valuer:
    """A participant on the element board."""

    def __init__(self, played: Played, settings: Settings) -> None:
        self.delivered = Delivered(played)
        self.sums: MatchCache[Entry, MatchSums] = MatchCache(
            lambda entry, match: sum_match(elements_of(entry), match, settings)
        )
        self.standings: dict[int, Standing] = {}  # by slot
        self.stale = set(played.slot_of)  # matches whose standing may have changed
        self.revision = 0

    def counted(self, splits: Splits, as_of: int) -> dict[int, Entry]:
        """By slot. A delivery that an exception still lets it replace does not take part yet."""
        standings = ((slot, self.standings[slot]) for slot in np.flatnonzero(splits.taking_part).tolist())
        return {slot: entry for slot, (entry, due_at, _) in standings if entry and due_at <= as_of}


class ElementBoard:
    def __init__(self, played: Played, ledger: Ledger, settings: Settings) -> None:
        self._played, self._ledger, self._settings = played, ledger, settings
        self._valuers: dict[str, Valuer] = {}
        self._actions: dict[str, Actions] = {}  # of finished matches
        self._action_sums = MatchCache(partial(sum_match, settings=settings))
        self._football = object()  # replaced whenever a finished match or its actions change
        self._mappers: dict[tuple[str, str], Mapper] = {}  # of the pairs that the board maps

    def note(self, changes: Changes, turnover: Turnover) -> None:
        changed = len(turnover.retired) + len(turnover.added) > 0
        for match_id in changes.matches:
            actions = self._ledger.facts[match_id].actions.value if match_id in self._played.slot_of else None
            changed |= actions != self._actions.pop(match_id, None)
            if actions:
                self._actions[match_id] = actions
        if changed:
            self._football = object()
        added = [self._played.by_slot[slot].fixture.match_id for slot in turnover.added.tolist()]
        for participant, valuer in self._valuers.items():
            valuer.stale.update(added, changes.deliveries.get(participant, ()))

    def version(self, participant: str, as_of: int) -> Hashable:
        valuer = self._valuer(participant)
        deadlines = self._played.matches["due_at"], valuer.delivered.standings["due_at"]
        return self._football, valuer.revision, *(int(np.count_nonzero(due <= as_of)) for due in deadlines)

    def scorer(self, participant: str, as_of: int) -> Scorer:
        valuer, splits, matches = self._valuer(participant), self._splits(as_of), self._played.by_slot
        elements = {
            slot: valuer.sums.get(entry, matches[slot])
            for slot, entry in valuer.counted(splits, as_of).items()
        }
        actions = {
            slot: self._action_sums.get(record, matches[slot])
            for match_id, record in self._actions.items()
            if splits.taking_part[slot := self._played.slot_of[match_id]]
        }
        due_at = valuer.delivered.standings["due_at"]
        return Scorer(Evidence(splits, elements, due_at, actions if self._actions else None), self._settings)

    def row(
        self, participant: str, entered: Iterable[str], as_of: int, seed: int, replicates: int
    ) -> ElementRow:
        delivered = self._valuer(participant).delivered
        coverage = delivered.coverage(entered, as_of)
        return self.scorer(participant, as_of).row(
            participant, coverage, seed, replicates, **delivered.flags()
        )

    def maps(self, participants: Iterable[str], as_of: int) -> list[Disagreement]:
        """Of the pairs among those with the most matches that count; on a tie, the first by name."""
        splits = self._splits(as_of)
        matches = {name: len(self._valuer(name).counted(splits, as_of)) for name in participants}
        busiest = sorted(filter(matches.get, matches), key=lambda name: (-matches[name], name))
        pairs = combinations(sorted(busiest[: self._settings.mapped_participants]), 2)
        self._mappers = {pair: self._mapper(pair) for pair in pairs}
        return [self.disagreement(*pair, as_of) for pair in self._mappers]

    def disagreement(self, first: str, second: str, as_of: int) -> Disagreement:
        """The names are put in order, so that a pair has one map."""
        pair = min(first, second), max(first, second)
        splits, played = self._splits(as_of), self._played
        ours, theirs = (self._valuer(name).counted(splits, as_of) for name in pair)
        slots = (slot for slot in played.in_order().tolist() if slot in ours and slot in theirs)
        return self._mapper(pair).map([((ours[slot], theirs[slot]), played.by_slot[slot]) for slot in slots])

    def _mapper(self, pair: tuple[str, str]) -> Mapper:
        return self._mappers.get(pair) or Mapper(pair, self._settings)

    def _splits(self, as_of: int) -> Splits:
        return Splits(self._played, as_of, self._settings.trailing_weeks)

    def _valuer(self, participant: str) -> Valuer:
        """With its standings up to date."""
        if participant not in self._valuers:
            self._valuers[participant] = Valuer(self._played, self._settings)
        valuer, slot_of = self._valuers[participant], self._played.slot_of
        now = {
            slot_of[m]: self._ledger.standing("elements", participant, m)
            for m in valuer.stale
            if m in slot_of
        }
        changed = {slot: standing for slot, standing in now.items() if standing != valuer.standings.get(slot)}
        valuer.delivered.update(np.array(list(changed), np.int64), list(changed.values()))
        valuer.standings |= changed
        valuer.stale.clear()
        valuer.revision += bool(changed)
        return valuer
