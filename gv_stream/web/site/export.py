"""The site as a folder of files, for any host."""

from pathlib import Path

from gv_stream.arena.log import Log
from gv_stream.arena.present import live_board, present_fold
from gv_stream.arena.snapshots import Shelf
from gv_stream.records.problems import InputError
from gv_stream.records.progress import Report, quietly
from gv_stream.web.site.edition import Edition, FrozenWeek
from gv_stream.web.site.lookups import FoldLookups
from gv_stream.web.site.pages import Pages

_MARK = ".gv-site"  # lists the files written, so that the next export removes only its own


def export_site(log: Log, now: int, folder: Path, report: Report = quietly) -> int:
    """Returns the number of files. Only the log is read, so workers and Redis may be down."""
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
    fold = present_fold(log, now, report)
    latest = live_board(fold, None, report)
    boards = [latest, *(live_board(fold, name, report) for name in latest.seasons if name != latest.season)]
    edition = Edition.of(boards, map(FrozenWeek.of, Shelf(log).in_order))
    return Pages(edition, FoldLookups(fold), served=False)
