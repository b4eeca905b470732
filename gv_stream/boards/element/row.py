"""One participant's row: both scores at the headline split, and all that is published beside them."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple, Self

import numpy as np

from gv_stream.boards.element.scores import AuditedScore, DeclaredScore, Score
from gv_stream.boards.element.splits import Splits
from gv_stream.boards.element.sums import MatchSums, windows_of
from gv_stream.boards.element.totals import COUNT, Drawable, Drawn, Totals
from gv_stream.boards.results import (
    Audited,
    Coverage,
    ElementRow,
    LeftOut,
    Repeatability,
    Sensitivity,
    Unranked,
    WithinState,
)
from gv_stream.jit import THREADS
from gv_stream.pairs.arrays import Array, Ints
from gv_stream.pairs.counts import ratio
from gv_stream.pairs.draws import Weights, draw_halves, draw_weights
from gv_stream.pairs.intervals import Interval, centred_interval, verdict_of
from gv_stream.records.settings import Settings
from gv_stream.records.times import to_datetime

MIN_MATCHES = 30
# How each method draws, and scales the spread of its replicates: halves overstate it by about a twentieth.
_METHODS = {
    "centred-v1": (draw_weights, 1.0),
    "halves-v1": (draw_halves, 1.0),
    "halves-v2": (draw_halves, 0.95),
}


class Evidence(NamedTuple):
    """What a row is made from. Everything goes by slot, and holds only matches that take part."""

    splits: Splits
    elements: Mapping[int, MatchSums]
    due_at: Ints  # the participant's deadlines, which an exception moves
    actions: Mapping[int, MatchSums] | None  # None where the arena has none


class Scorer:
    """Holds the four sides of one split at a time: the participant's two and the arena's two."""

    def __init__(self, evidence: Evidence, settings: Settings) -> None:
        self._evidence, self._settings = evidence, settings
        slots = len(evidence.due_at)
        self._delivered = np.zeros(slots, bool)
        self._delivered[list(evidence.elements)] = True
        self._sides = [
            Totals(sums or {}, slots) for sums in (evidence.elements, evidence.actions) for _ in range(2)
        ]
        self._masks: list[Array] = [np.zeros(slots, bool)] * len(self._sides)
        self._score()

    def row(
        self, participant: str, coverage: Coverage, seed: int, replicates: int, **flags: Any
    ) -> ElementRow:
        """With no replicates, the counts alone."""
        headline = self._evidence.splits.headline
        by_split, by_window = self._sensitivities()
        counts, within = self.declared.counts(), self.declared.counts(within_state=True)
        skill = counts.participant.skill_over(counts.record)
        matches = self._matches(0), self._matches(1)
        audited = None if self._evidence.actions is None else self.audit(seed, replicates)
        too_early = min(matches) < MIN_MATCHES
        return ElementRow(
            participant=participant,
            verdict=verdict_of(audited.interval) if audited else "too_early" if too_early else "unaudited",
            unranked=self._why_unranked(audited, coverage),
            somers_d=counts.participant.somers_d,
            skill=skill,
            interval=self.declared_interval(seed, replicates) if replicates and not too_early else None,
            split=None if headline is None else to_datetime(headline),
            matches=matches,
            situations=len(self.declared.labels),
            counts=counts,
            tau_b=counts.participant.tau_b,
            record_d=counts.record.somers_d,
            within_state=WithinState(counts=within, skill=within.participant.skill_over(within.record)),
            audited=audited,
            repeatability=Repeatability(
                participant=self.declared.repeatability(), record=counts.record.tau_b
            ),
            coverage=coverage,
            by_split=by_split,
            by_window=by_window,
            **self._volume(),
            **flags,
        )

    def at_headline(self) -> Self:
        if (headline := self._evidence.splits.headline) is not None:
            self._move_to(headline)
        return self

    def _move_to(self, monday: int) -> bool:
        """Whether any side differs from that of the split before."""
        splits = self._evidence.splits
        so_far, to_come = splits.so_far(monday), splits.to_come(monday)
        own_so_far = so_far & self._delivered & (self._evidence.due_at <= monday)
        self._masks = [own_so_far, to_come & self._delivered, so_far, to_come]
        moved = [side.move_to(mask) for side, mask in zip(self._sides, self._masks, strict=True)]
        if any(moved):
            self._score()
        return any(moved)

    def declared_interval(self, seed: int, replicates: int) -> Interval | None:
        units, sizes = self._evidence.splits.units(*self._masks[:2])
        elements = self._evidence.elements
        sides = [_drawable(elements, units[0], with_values=True), _drawable(elements, units[1])]
        return self._interval(self.declared, sides, seed, sizes, replicates)

    def audit(self, seed: int, replicates: int) -> Audited:
        (counts, decided), skill = self.audited.counts(), self.audited.skill()
        matches, interval = (self._matches(0), self._matches(3)), None
        if replicates and min(matches) >= MIN_MATCHES:
            units, sizes = self._evidence.splits.units(*self._masks[2:])
            delivered = {unit: slot for unit, slot in units[0].items() if self._masks[0][slot]}
            sides = [_drawable(self._evidence.elements, delivered, with_values=True)]
            sides += [_drawable(self._evidence.actions or {}, side) for side in units]
            interval = self._interval(self.audited, sides, seed, sizes, replicates)
        cells, covered = len(self.audited.cells), len(self.audited.covered)
        return Audited(
            cells=cells,
            situations=covered,
            covered_share=ratio(covered, cells),
            decided_pairs=decided,
            counts=counts,
            skill=skill,
            interval=interval,
            matches=matches,
        )

    def _interval(
        self, score: Score, sides: Sequence[Drawable], seed: int, sizes: Ints, replicates: int
    ) -> Interval | None:
        if (skill := score.skill()) is None:
            return None
        draw, scale = _METHODS[self._settings.element_interval_method]

        def block(weights: Weights) -> tuple[Ints, Ints]:
            return score.skills([Drawn(side, weights) for side in sides])

        # Sums are whole numbers and blocks keep their order, so the number of threads changes nothing.
        with ThreadPoolExecutor(THREADS) as threads:
            numerators, denominators = np.hstack(list(threads.map(block, draw(seed, sizes, replicates))))
        return centred_interval(skill, numerators, denominators, scale)

    def _sensitivities(self) -> tuple[list[Sensitivity], list[Sensitivity]]:
        """The skills at every split and at every published window. It ends at the headline split."""
        splits = self._evidence.splits
        if splits.headline is None:
            return [], []
        by_split: list[Sensitivity] = []
        for monday in splits.mondays:
            if self._move_to(monday) or not by_split:
                by_split.append(self._sensitivity(monday, 0))
            else:
                by_split.append(by_split[-1].model_copy(update={"split": to_datetime(monday)}))
        self.at_headline()
        windows = range(1, len(windows_of(self._settings)))
        return by_split, [self._sensitivity(splits.headline, window) for window in windows]

    def _sensitivity(self, monday: int, window: int) -> Sensitivity:
        return Sensitivity(
            split=to_datetime(monday),
            seconds=windows_of(self._settings)[window],
            situations=len(self.declared.labels),
            skill=self.declared.skill(window),
            audited_skill=self.audited.skill(window),
        )

    def _volume(self) -> dict[str, Any]:
        sums = self._evidence.elements
        everything = Totals(sums, len(self._delivered))
        everything.move_to(self._delivered)
        counts = everything.table[:, COUNT]
        wrong, late, strange = map(sum, zip((0, 0, 0), *(m.left_out for m in sums.values()), strict=True))
        share = ratio(wrong, wrong + int(counts.sum()))
        return {
            "elements": int(counts.sum()),
            "declared_situations": int(np.count_nonzero(counts)),
            "left_out": LeftOut(
                wrong_state=wrong, wrong_state_share=share, extra_time=late, other_team=strange
            ),
        }

    def _why_unranked(self, audited: Audited | None, coverage: Coverage) -> Unranked | None:
        if audited is None:
            return "unaudited"
        if not self._settings.rank_elements:
            return "board_does_not_rank"
        if audited.skill is None:
            return "no_score"
        if audited.situations / audited.cells < self._settings.min_covered_share:
            return "few_cells"
        return "missed_matches" if self._settings.require_full_coverage and coverage.missed else None

    def _score(self) -> None:
        so_far, to_come, arena_so_far, arena_to_come = self._sides
        least = self._settings.min_situation_elements
        self.declared = DeclaredScore(so_far, to_come, least)
        self.audited = AuditedScore(so_far, arena_so_far, arena_to_come, least)

    def _matches(self, side: int) -> int:
        return int(np.count_nonzero(self._masks[side]))


def _drawable(sums: Mapping[int, MatchSums], slots: Mapping[int, int], with_values: bool = False) -> Drawable:
    by_unit = {unit: sums[slot] for unit, slot in slots.items() if slot in sums}
    return Drawable.of(by_unit, with_values=with_values)
