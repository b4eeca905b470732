"""The element board the slow and obvious way: fractions, and a look at every goal and every pair."""

from collections import defaultdict
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

from gv_stream.records.vocabulary import PARTS


class Element(NamedTuple):
    label: tuple[str, str, str]
    value: Fraction
    outcome: int


def state_at(goals, team, period, clock):
    lead = sum(1 if g.team_id == team else -1 for g in goals if (g.period, g.clock) < (period, clock))
    return PARTS[2][max(-2, min(2, lead)) + 2]


def read(record, goals, window=15, tolerance=5):
    """A record of elements or actions, without the rows that are left out."""
    kept = []
    for cells in record.table.tolist():
        row = dict(zip(record.ROW.names, cells, strict=True))
        team, period, clock = record.teams[row["team"]], row["period"], row["clock"]
        state = PARTS[2][row["state"]] if "state" in row else state_at(goals, team, period, clock)
        near = range(clock - tolerance, clock + tolerance + 1)
        if period > 2 or not (state == "*" or any(state_at(goals, team, period, t) == state for t in near)):
            continue
        following = [g for g in goals if g.period == period and clock <= g.clock <= clock + window]
        outcome = following and (1 if min(following, key=lambda g: g.clock).team_id == team else -1)
        label = PARTS[0][row["zone"]], PARTS[1][row["action"]], state
        kept.append(Element(label, Fraction(row.get("value", 0), 10**9), outcome or 0))
    return kept


def by_label(elements):
    groups = defaultdict(list)
    for element in elements:
        groups[element.label].append(element)
    return groups


def mean(elements, column):
    return round(Fraction(sum(getattr(element, column) for element in elements), len(elements)) * 10**9)


def count(signal, followed, strata=None):
    five = dict.fromkeys(["pairs", "concordant", "discordant", "tied_signal", "tied_outcome"], 0)
    for i, j in combinations(range(len(signal)), 2):
        if strata is None or strata[i] == strata[j]:
            ours, theirs = signal[i] - signal[j], followed[i] - followed[j]
            for name, holds in zip(
                five, (1, ours * theirs > 0, ours * theirs < 0, not ours, not theirs), strict=True
            ):
                five[name] += holds
    return five


def net(five):
    return five["concordant"] - five["discordant"]


def with_enough(so_far, to_come, least):
    before, after = by_label(so_far), by_label(to_come)
    return [label for label in list(before) if min(len(before[label]), len(after[label])) >= least]


def declared(so_far, to_come, labels, within_state=False):
    before, after = by_label(so_far), by_label(to_come)
    labels = [label for label in labels if before[label] and after[label]]
    followed = [mean(after[label], "outcome") for label in labels]
    strata = [label[2] for label in labels] if within_state else None
    return {
        name: count([mean(before[label], column) for label in labels], followed, strata)
        for name, column in (("participant", "value"), ("record", "outcome"))
    }


def matching(groups, cell):
    fits = (
        label for label in groups if all(part in (own, "*") for part, own in zip(label, cell, strict=True))
    )
    return [element for label in fits for element in groups[label]]


def audited(elements, so_far, to_come, cells, covered):
    """The three signals' counts, and the decided pairs."""
    own, before, after = by_label(elements), by_label(so_far), by_label(to_come)
    cells = [cell for cell in cells if before[cell] and after[cell]]
    covered = [cell for cell in cells if cell in covered and matching(own, cell)]
    followed = {cell: mean(after[cell], "outcome") for cell in cells}
    signals = {
        "participant": [mean(matching(own, cell), "value") for cell in covered],
        "record": [mean(before[cell], "outcome") for cell in covered],
        "pooled_record": [
            mean([e for s in PARTS[2] for e in before[(*c[:2], s)]], "outcome") for c in covered
        ],
    }
    counts = {name: count(signal, [followed[cell] for cell in covered]) for name, signal in signals.items()}
    return counts, sum(followed[a] != followed[b] for a, b in combinations(cells, 2))
