"""Makes a small simulated arena in today's formats: `python -m tests.stored.make tests/stored/NAME.tar.xz`.

Run it when a format is added. An archive that was released is never made again.
"""

import sys
import tarfile
import tempfile
from pathlib import Path

from gv_stream.arena.log import RATINGS, Draft
from gv_stream.feeds.record_files import write_records
from gv_stream.simulator.season import simulate
from gv_stream.simulator.valuers import ELEMENT_ENTRANTS
from tests.api.helpers import serving
from tests.conftest import run_gv
from tests.trouble import as_record, troubled_season


def thinned(record):
    return record.model_copy(update={"rows": record.table[::12].tobytes()})


def make(folder):
    variables = {"GV_DATA": str(folder / "arena")}

    def gv(command, **more):
        done = run_gv(*command.split(), cwd=folder, **variables | more)
        assert done.returncode == 0, done.stderr
        return done.stdout

    shape = {"leagues": 2, "clubs": 10, "rounds": 12}
    simulated = simulate(1, entrants=(), element_entrants=ELEMENT_ENTRANTS[:2], **shape).records
    packed = [thinned(record) for record in simulated if record.type in ("actions", "elements")]
    write_records(folder / "season.jsonl", [*map(as_record, troubled_season(1, **shape)), *packed])
    gv("load season.jsonl")
    gv("close 2021-W43")  # under the default settings, which the log does not state
    gv("settings --week 2021-W44 --set min_situation_elements=3 --set replicates=300")
    gv("settings --week 2021-W46 --set interval_method=clubs-v2")

    with serving(variables) as server:
        provider = server.provider("live")
        rated = next(record for record in simulated if record.type == "actions")
        delivery = {"match_id": rated.match_id, "ratings": dict.fromkeys(rated.players, 6.5)}
        (folder / "receipts.jsonl").write_text(
            provider.post("ratings", delivery).raise_for_status().text + "\n"
        )
        (folder / "arena.keys").write_text(gv("receipt keys", GV_URL=server.url))
        (folder / "live.key").write_text(provider.key)
        server.arena.log.append([Draft(RATINGS, b"live", b"\xff unsigned")])
    gv("participant revoke live")
    gv("close 2021-W46")
    gv("export --season 2021/22 --out export")
    gv("export --season 2021/22 --public --out public")
    gv("export --participant sharp --out sharp.jsonl")
    (folder / "season.jsonl").unlink()


def anonymous(member):
    return member.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        make(Path(scratch))
        with tarfile.open(sys.argv[1], "x:xz") as archive:
            archive.add(scratch, ".", filter=anonymous)
