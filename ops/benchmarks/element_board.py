"""The element board beside polars and scipy: one interval, the whole process, and 25 million elements.

The first two read the real season in the folder that GV_TEST_DATA names.
"""

import os
import sys
import tempfile
from pathlib import Path

import element_peer
import numpy as np
import polars as pl
from measure import GV, cost_of, judge, seconds_of
from scipy.stats import kendalltau

from gv_stream.arena.fold import Fold
from gv_stream.feeds.element_tables import read_elements
from gv_stream.feeds.record_files import read_entries, write_records
from gv_stream.records.models import Entry
from gv_stream.records.times import LONG_AGO, NEVER
from gv_stream.records.vocabulary import LABELS, SHAPE
from gv_stream.simulator.season import simulate
from gv_stream.simulator.valuers import ELEMENT_ENTRANTS


def beside_the_peer(data: Path) -> None:
    records, elements = data / "season.jsonl", data / "vaep-elements.parquet"
    fold = Fold(as_of=NEVER - 1)
    fold.extend(entry for _, entry in read_entries(records, []))
    teams = {fixture.match_id: (fixture.home.id, fixture.away.id) for fixture in fold.ledger.fixtures()}
    fold.extend(Entry(record, LONG_AGO) for _, record in read_elements(elements, "vaep", teams))
    season = fold.season(fold.seasons()[0])
    row = season.element_row("vaep", fold.as_of, 1, 2_000)
    scorer = season.elements.scorer("vaep", fold.as_of).at_headline()
    ours = seconds_of(lambda: scorer.declared_interval(1, 2_000), runs=9)
    sums, found = element_peer.sums_by_match(records, elements, row.split), []
    peer = seconds_of(lambda: found.append(element_peer.score_and_interval(sums)))
    print(
        f"{row.situations:,} situations; ours {row.skill} {row.interval}, the peer's {np.round(found[0], 4)}"
    )
    judge(f"one interval: {ours * 1000:.0f} ms against {peer:.1f} s, {peer / ours:.0f}x", peer / ours >= 10)
    signal, outcome = np.random.default_rng(1).random((2, row.situations))
    bare = seconds_of(lambda: [kendalltau(signal, outcome) for _ in range(2 * 2_000)])
    print(f"       against the peer's calls of kendalltau alone: {bare:.1f} s, {bare / ours:.0f}x")

    script = cost_of(
        [sys.executable, element_peer.__file__, records, elements, row.split.isoformat()], runs=3
    )
    command = [*GV, "rehearse", records, "--elements", f"vaep={elements}"]
    for name, more in ("unaudited", []), ("audited", ["--actions", data / "actions.parquet"]):
        whole = cost_of([*command, *more], runs=5)
        ratio = script.seconds / whole.seconds
        judge(f"rehearse, {name}: {whole}, against {script}, {ratio:.1f}x", ratio >= 2)


def write_leagues(folder: Path, leagues: int) -> tuple[list[object], int]:
    """The command that scores one participant's file for so many leagues, and the file's rows."""
    records = simulate(11, leagues=leagues, entrants=(), element_entrants=ELEMENT_ENTRANTS[1:2]).records
    write_records(folder / "season.jsonl", (record for record in records if record.type != "elements"))
    labels, frames = pl.Series(LABELS, dtype=pl.Enum(LABELS)), []
    for record in (record for record in records if record.type == "elements"):
        rows = record.table
        columns = {
            "match_id": record.match_id,
            "team_id": pl.Series(record.teams).gather(rows["team"]),
            "player_id": pl.Series(record.players).gather(rows["player"]),
            "period": rows["period"],
            "minute": rows["clock"] // 60,
            "second": rows["clock"] % 60,
            "element_type": "action",
            "situation": labels.gather(
                np.ravel_multi_index((rows["zone"], rows["action"], rows["state"]), SHAPE)
            ),
            "value": rows["value"] / 1e9,
        }
        frames.append(pl.DataFrame(columns))
    table = pl.concat(frames).with_columns(pl.col("situation").cast(pl.String))
    table.write_parquet(folder / "elements.parquet")
    return [*GV, "rehearse", folder / "season.jsonl", "--elements", f"big={folder}/elements.parquet"], len(
        table
    )


def at_scale(folder: Path) -> None:
    rates = []
    for leagues in (6, 23, 46):
        command, rows = write_leagues(folder, leagues)
        cost = cost_of(command)
        rates.append(cost.seconds / rows)
        judge(
            f"{rows:,} elements, audited: {cost}, {rates[-1] * 1e6:.2f} s a million", cost.megabytes < 2_000
        )
    judge("the time for each element does not grow", rates[-1] <= 1.2 * min(rates))


if __name__ == "__main__":
    if "--scale" not in sys.argv:
        beside_the_peer(Path(os.environ["GV_TEST_DATA"]))
    if "--peer" not in sys.argv:
        with tempfile.TemporaryDirectory() as scratch:
            at_scale(Path(scratch))
