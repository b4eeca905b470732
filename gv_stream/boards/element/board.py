"""A season's element board. It sums a match when a row first needs it, and again only if it changes."""

from collections.abc import Callable, Hashable, Iterable
from functools import partial
from itertools import combinations

import numpy as np

from gv_stream.boards.delivered import Delivered
from gv_stream.boards.element.disagreement import disagreement
from gv_stream.boards.element.row import Evidence, Scorer
from gv_stream.boards.element.splits import Splits
from gv_stream.boards.element.sums import MatchSums, sum_match
from gv_stream.boards.played import Played, Turnover
from gv_stream.boards.results import Disagreement, ElementRow
from gv_stream.football.deadlines import Standing
from gv_stream.football.ledger import Changes, Ledger
from gv_stream.football.match import Match
from gv_stream.football.outlines import elements_of
from gv_stream.records.models import Actions, Elements, Entry
from gv_stream.records.packed import Packed
from gv_stream.records.settings import Settings


class SumCache:
    """Each match's sums, which hold until its record, its teams or its goals change."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._made: dict[str, tuple[object, MatchSums]] = {}

    def sums(self, match: Match, source: object, fetch: Callable[[], Packed]) -> MatchSums:
        basis = source, match.goals, match.sides[0].team_id, match.sides[1].team_id
        made = self._made.get(match.fixture.match_id)
        if made is None or made[0] != basis:
            made = self._made[match.fixture.match_id] = basis, sum_match(fetch(), match, self._settings)
        return made[1]


class Valuer:
    """A participant on the element board."""

    def __init__(self, played: Played, settings: Settings) -> None:
        self.delivered, self.cache = Delivered(played), SumCache(settings)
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
        self._action_cache = SumCache(settings)
        self._football = object()  # replaced whenever a finished match or its actions change
        self._maps: dict[tuple[str, str], tuple[Hashable, Disagreement]] = {}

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
            slot: valuer.cache.sums(matches[slot], entry, partial(elements_of, entry))
            for slot, entry in valuer.counted(splits, as_of).items()
        }
        actions = {
            slot: self._action_cache.sums(matches[slot], record, partial(self._actions.__getitem__, match_id))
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

    def mapped_pairs(self, participants: Iterable[str], as_of: int) -> list[tuple[str, str]]:
        """The pairs among those with the most matches that count; on a tie, the first by name."""
        splits = self._splits(as_of)
        matches = {name: len(self._valuer(name).counted(splits, as_of)) for name in participants}
        busiest = sorted(filter(matches.get, matches), key=lambda name: (-matches[name], name))
        return list(combinations(sorted(busiest[: self._settings.mapped_participants]), 2))

    def disagreement(self, first: str, second: str, as_of: int) -> Disagreement:
        """The names are put in order, so that a pair has one map."""
        pair = min(first, second), max(first, second)
        splits, played = self._splits(as_of), self._played
        ours, theirs = (self._valuer(name).counted(splits, as_of) for name in pair)
        shared = [slot for slot in played.in_order().tolist() if slot in ours and slot in theirs]
        basis = tuple(shared), *(self._valuers[name].revision for name in pair)

        def fetch(match: Match) -> tuple[Elements, Elements]:
            slot = played.slot_of[match.fixture.match_id]
            return elements_of(ours[slot]), elements_of(theirs[slot])

        if pair not in self._maps or self._maps[pair][0] != basis:
            matches = [played.by_slot[slot] for slot in shared]
            self._maps[pair] = basis, disagreement(pair, matches, fetch, self._settings)
        return self._maps[pair][1]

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
