"""The player board beside scipy: one interval, the whole `gv rehearse` process, and ten times the size."""

import tempfile
from pathlib import Path

import polars as pl
from measure import GV, cost_of, judge, peer_interval, seconds_of

import gv_stream
from gv_stream.arena.fold import Fold
from gv_stream.boards.segments import SegmentTable, paired_intervals
from gv_stream.feeds.record_files import entry_of, write_records
from gv_stream.records.times import NEVER
from gv_stream.simulator.entrants import Entrant
from gv_stream.simulator.season import simulate


def write_season(folder: Path, leagues: int, participants: int) -> list[object]:
    """The command that scores a new season, with each participant's ratings in a CSV file."""
    entrants = [Entrant(f"p{n}", "", 1, n % 10 / 3, 1, delivers=1 - n % 4 / 100) for n in range(participants)]
    records = simulate(11, leagues=leagues, entrants=entrants, actions=False).records
    write_records(folder / "season.jsonl", (record for record in records if record.type != "ratings"))
    command: list[object] = [*GV, "rehearse", folder / "season.jsonl"]
    for name in (entrant.name for entrant in entrants):
        sent = [record for record in records if record.type == "ratings" and record.participant == name]
        rows = [(record.match_id, *rating) for record in sent for rating in record.ratings.items()]
        pl.DataFrame(rows, ["match_id", "player_id", "rating"], orient="row").write_csv(
            folder / f"{name}.csv"
        )
        command += ["--ratings", f"{name}={folder / name}.csv"]
    return command


def five_leagues() -> SegmentTable:
    fold = Fold(as_of=NEVER)
    fold.extend(entry_of(record, "") for record in simulate(11, leagues=5, actions=False).records)
    return fold.season("2021/22").raters["oracle"].player.table()


def main(folder: Path) -> None:
    table = five_leagues()
    ends = [paired_intervals(table, 1, 2_000)["percentile-v1"]]
    ours = seconds_of(lambda: paired_intervals(table, 1, 2_000), runs=15)
    peer = seconds_of(lambda: ends.append(peer_interval(table)))
    print(f"{len(table.outcome):,} segments; ours {ends[0]}, the peer's ({ends[1][0]:.4f}, {ends[1][1]:.4f})")
    judge(f"one interval: {ours * 1000:.1f} ms against {peer:.1f} s, {peer / ours:.0f}x", peer / ours >= 200)

    command = write_season(folder, 5, 10)
    first = cost_of(command, variables={"NUMBA_CACHE_DIR": str(folder / "compiled")})
    usual = cost_of(command, runs=5)
    ratio = 10 * peer / usual.seconds
    judge(
        f"rehearse, 5 leagues, 10 participants: {usual}, {ratio:.0f}x", ratio >= 30 and usual.megabytes < 500
    )
    print(f"       compiling, once for each install: {first.seconds - usual.seconds:.1f} s")
    print(f"       gv --help: {cost_of([*GV, '--help'], runs=5)}")
    frames = {path.stem: pl.read_csv(path) for path in folder.glob("*.csv")}
    in_python = seconds_of(lambda: gv_stream.rehearse(folder / "season.jsonl", ratings=frames), runs=3)
    print(f"       the same from Python, with frames: {in_python:.2f} s")
    print(f"       1 league, 1 participant: {cost_of(write_season(folder, 1, 1), runs=3)}")

    for leagues, participants in (50, 10), (5, 100):
        large = cost_of(write_season(folder, leagues, participants))
        time, memory = large.seconds / usual.seconds, large.megabytes / usual.megabytes
        growth = f"{time:.1f} times the time and {memory:.1f} times the memory"
        judge(f"{leagues} leagues, {participants} participants: {large}, {growth}", max(time, memory) <= 12)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
