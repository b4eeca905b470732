"""The folder that an operator names: the files in it, and what went wrong with any of them."""

import zipfile
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from datetime import UTC, tzinfo
from fnmatch import fnmatch
from pathlib import Path
from typing import NamedTuple, TypeVar

from msgspec import Raw
from pydantic import ValidationError

from gv_stream.feeds.vendors.draft import Draft
from gv_stream.feeds.vendors.files import FETCH_AGAIN, READ_FAULTS, Source, decode
from gv_stream.records.parse import explain
from gv_stream.records.problems import InputError, Problem
from gv_stream.records.progress import Report, quietly

T = TypeVar("T")


class Listed(NamedTuple):
    """A match that the files mention. It is read apart from the others, so that it can fail alone."""

    match_id: str
    read: Callable[[], Draft | None]  # None where it has no events


class Version(NamedTuple):
    made_at: str  # by the vendor's own stamp, which sorts as text
    source: Source


class Folder:
    def __init__(self, path: Path, report: Report = quietly, zone: tzinfo = UTC) -> None:
        if not path.exists():
            raise InputError.of(str(path), "there is no such folder", "check the path")
        self.path = path
        self.zone = zone  # of kick-off times that state none
        self.problems: list[Problem] = []
        self._report = report
        found = [file for file in sorted(path.rglob("*")) if file.is_file()] if path.is_dir() else [path]
        self._sources = [source for file in found for source in self._unpacked(file)]

    def named(self, *patterns: str) -> list[Source]:
        """Files at any depth. Hidden ones, such as the `._` twins that macOS adds, are left out."""
        names = ((source, source.path.name.lower()) for source in self._sources)
        return [s for s, name in names if name[:1] != "." and any(fnmatch(name, p) for p in patterns)]

    def entries(self, listing: Source, shape: type[T]) -> list[T]:
        """The good entries of a JSON list. Each bad one is a problem of its own."""
        good = []
        for number, raw in enumerate(listing.json(list[Raw]), start=1):
            with self.carrying_on(listing):
                good.append(decode(raw, shape, f"{listing}, entry {number}"))
        return good

    def each(self, items: Collection[T], doing: str) -> Iterator[T]:
        for done, item in enumerate(items):
            self._report(doing, done, len(items))
            yield item

    @contextmanager
    def carrying_on(self, place: object) -> Iterator[None]:
        """Note bad input as a problem, so that one bad file or match never stops a season."""
        try:
            yield
        except InputError as error:
            self.problems += error.problems
        except ValidationError as error:
            self.problems += explain(error, str(place))
        except (ValueError, OverflowError) as error:
            self.problems.append(Problem(str(place), f"holds an impossible value ({error})", FETCH_AGAIN))

    def _unpacked(self, file: Path) -> list[Source]:
        if file.suffix.lower() != ".zip":
            return [Source(file)]
        try:
            with zipfile.ZipFile(file) as archive:
                return [Source(file, member) for member in archive.infolist() if not member.is_dir()]
        except READ_FAULTS as error:
            self.problems.append(Problem(str(file), f"cannot be unpacked ({error})", FETCH_AGAIN))
            return []


def newest(versions: Collection[Version], place: str, what: str) -> Source:
    """The one of several copies to read: the vendor's latest, and a loose file before a zipped one."""
    if not versions:
        raise InputError.of(place, f"there is no {what}", "put it in the folder")
    best = max(map(_rank, versions))
    first, *rivals = (version.source for version in versions if _rank(version) == best)
    for rival in rivals:
        if rival.read() != first.read():
            cause = f"{first} and {rival} differ, and neither says that it is the later"
            raise InputError.of(place, cause, "keep one of them")
    return first


def by_stem(sources: list[Source]) -> dict[str, list[Version]]:
    """For formats whose files are known by their names and carry no stamp."""
    copies: dict[str, list[Version]] = {}
    for source in sources:
        copies.setdefault(source.path.stem, []).append(Version("", source))
    return copies


def _rank(version: Version) -> tuple[str, bool]:
    return version.made_at, version.source.member is None
