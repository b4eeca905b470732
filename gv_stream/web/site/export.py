"""The site as a folder of files, for any host."""

from pathlib import Path

from gv_stream.arena.fold import Fold
from gv_stream.arena.log import Log
from gv_stream.arena.reader import Reader
from gv_stream.arena.snapshots import Shelf
from gv_stream.records.problems import InputError
from gv_stream.records.progress import Report, quietly
from gv_stream.records.times import Week
from gv_stream.web.site.edition import Edition, FrozenWeek, provisional
from gv_stream.web.site.lookups import FoldLookups
from gv_stream.web.site.pages import Pages

_MARK = ".gv-site"  # lists the files written, so that the next export removes only its own


def export_site(log: Log, now: int, folder: Path, report: Report = quietly) -> int:
    """Returns the number of files. It folds the log itself, so it needs no worker and no Redis."""
    mark = folder / _MARK
    if folder.exists() and not mark.exists() and any(not p.name.startswith(".") for p in folder.iterdir()):
        raise InputError.of(str(folder), "holds other files", "name a new folder, or an earlier export")
    pages = _pages(log, now, report)
    earlier = set(mark.read_text().splitlines()) if mark.exists() else set()
    folder.mkdir(parents=True, exist_ok=True)
    mark.write_text("\n".join(sorted(earlier | pages.files.keys())))
    for done, (path, make) in enumerate(pages.files.items()):
        report("Writing pages", done, len(pages.files))
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(make())
    outdated = earlier - pages.files.keys()
    for file in folder.glob("seasons/**/*.*"):
        if file.relative_to(folder).as_posix() in outdated:
            file.unlink()
    return len(pages.files)


def _pages(log: Log, now: int, report: Report) -> Pages:
    reader, fold, week = Reader(log), Fold(as_of=now), Week.holding(now)
    fold.extend(reader.read_to(report=report))
    fold.configure(reader.gate.registry.settings_for(week))
    latest, seasons = fold.choose_season(None), fold.seasons()
    boards = [
        provisional(fold.board(name, week, report=report), seasons, stalled=False)
        for name in (latest, *(name for name in seasons if name != latest))
    ]
    edition = Edition.of(boards, map(FrozenWeek.of, Shelf(log).in_order))
    return Pages(edition, FoldLookups(fold), served=False)
