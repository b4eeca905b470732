"""The analyst's script that the element board is measured beside: one declared score and one interval.

    python element_peer.py RECORDS ELEMENTS SPLIT

It checks nothing, is told the split, and trusts that the records are tidy.
"""

import json
import sys
from datetime import datetime
from pathlib import Path

import numpy as np
import polars as pl
from scipy.stats import kendalltau

_TYPES = {"match_id": int, "situation": int, "count": float, "value": float, "outcome": float}


def sums_by_match(records: Path, elements: Path, split: datetime) -> pl.DataFrame:
    matches, goals, due = [], [], {}
    for record in map(json.loads, records.read_text().splitlines()):
        if record["type"] == "fixture":
            matches.append(
                (record["match_id"], record["competition"], datetime.fromisoformat(record["kickoff"]))
            )
        due |= {match: datetime.fromisoformat(record["due_at"]) for match in record.get("match_ids", ())}
        for goal in (event for event in record.get("events", ()) if event["kind"] == "goal"):
            goals.append(
                (record["match_id"], goal["period"], 60 * goal["minute"] + goal["second"], goal["team_id"])
            )
    sides = [(m, league, kickoff >= split) for m, league, kickoff in matches if not kickoff < split < due[m]]
    scored = pl.DataFrame(goals, ["match_id", "period", "clock", "scorer"], orient="row").sort("clock")
    outcome = (2 * (pl.col("scorer") == pl.col("team_id")).cast(pl.Int64) - 1).fill_null(0)
    return (
        pl.read_parquet(elements)
        .with_columns(
            pl.col("period").cast(pl.Int64), clock=60 * pl.col("minute").cast(pl.Int64) + pl.col("second")
        )
        .sort("clock")
        .join_asof(
            scored,
            on="clock",
            by=["match_id", "period"],
            strategy="forward",
            tolerance=15,
            check_sortedness=False,
        )
        .group_by("match_id", "situation")
        .agg(pl.col("value").sum(), count=pl.len(), outcome=outcome.sum())
        .join(pl.DataFrame(sides, ["match_id", "league", "to_come"], orient="row"), on="match_id")
    )


def score_and_interval(sums: pl.DataFrame, replicates: int = 2_000) -> tuple[float, float, float]:
    fewest = pl.min_horizontal(
        pl.col("count").filter(pl.col("to_come") == side).sum() for side in (False, True)
    )
    sums = sums.filter(fewest.over("situation") >= 20).with_columns(pl.col("situation").rank("dense") - 1)
    sides = [
        sums.filter(to_come=side).with_columns(pl.col("match_id").rank("dense") - 1) for side in (False, True)
    ]
    arrays = [{name: side[name].cast(kind).to_numpy() for name, kind in _TYPES.items()} for side in sides]
    leagues = [[g["match_id"].unique().to_numpy() for g in side.partition_by("league")] for side in sides]
    situations, random = sums["situation"].max() + 1, np.random.default_rng(1)

    def means(side: int, drawn: np.ndarray, *names: str) -> list[np.ndarray]:
        rows = arrays[side]
        copies = np.bincount(drawn, minlength=len(drawn)).astype(float)[rows["match_id"]]
        count, *totals = (
            np.bincount(rows["situation"], copies * rows[n], situations) for n in ("count", *names)
        )
        return [(total / np.where(count, count, np.nan)).round(9) for total in totals]

    def skill(before: np.ndarray, after: np.ndarray) -> float:
        numbers = np.array([*means(0, before, "value", "outcome"), *means(1, after, "outcome")])
        fitted, record, followed = numbers[:, ~np.isnan(numbers).any(axis=0)]
        own, bar = (kendalltau(s, followed).statistic * _untied(s) ** 0.5 for s in (fitted, record))
        return (own - bar) / _untied(followed) ** 0.5

    observed = skill(*map(np.concatenate, leagues))
    skills = [
        skill(*(np.concatenate([random.choice(league, len(league)) for league in side]) for side in leagues))
        for _ in range(replicates)
    ]
    low, high = observed + np.percentile(skills, [2.5, 97.5]) - np.median(skills)
    return observed, low, high


def _untied(values: np.ndarray) -> int:
    return int(len(values) ** 2 - (np.unique(values, return_counts=True)[1] ** 2).sum()) // 2


if __name__ == "__main__":
    print(
        score_and_interval(
            sums_by_match(Path(sys.argv[1]), Path(sys.argv[2]), datetime.fromisoformat(sys.argv[3]))
        )
    )
