"""From a folder of one vendor's files to a records file."""

from datetime import UTC, datetime, tzinfo
from importlib import import_module
from pathlib import Path

from gv_stream.feeds.vendors import FORMATS
from gv_stream.feeds.vendors.draft import Draft
from gv_stream.feeds.vendors.folder import Folder
from gv_stream.feeds.vendors.report import ImportReport
from gv_stream.feeds.vendors.revision import received_at, revise
from gv_stream.feeds.vendors.store import adding_to, facts_of, read_football
from gv_stream.feeds.vendors.touches import pack
from gv_stream.records.models import Entry, Fixture
from gv_stream.records.parse import dump_record
from gv_stream.records.problems import InputError, Problem, quoted
from gv_stream.records.progress import Report, quietly
from gv_stream.records.settings import Settings
from gv_stream.records.times import to_datetime, to_micros


def import_folder(
    vendor: str,
    path: Path,
    out: Path,
    *,
    season: str | None = None,
    zone: tzinfo = UTC,
    settings: Settings | None = None,
    progress: Report = quietly,
) -> ImportReport:
    """Add to `out` whatever the folder says that `out` does not. `season` replaces the vendor's own."""
    if vendor not in FORMATS:
        raise InputError.of("FORMAT", f"{quoted(vendor)} is not known", f"use one of {', '.join(FORMATS)}")
    if out.exists() and not out.is_file():
        raise InputError.of(str(out), "is not an ordinary file", "name a records file, new or old")
    reader = import_module(f"gv_stream.feeds.vendors.{vendor}")
    folder = Folder(path, progress, zone)
    stored = read_football([out] if out.exists() else [])
    hours = (settings or Settings()).deadline_hours
    report = ImportReport(not_read=folder.problems)
    seen = set()
    with adding_to(out) as file:
        for match_id, read in reader.list_matches(folder):
            with folder.carrying_on(f"match {match_id}"):
                if match_id in seen:
                    raise InputError.of(f"match {match_id}", "is listed again", "keep one listing of it")
                seen.add(match_id)
                draft = read()
                if draft is None:
                    report.without_events += 1
                    continue
                if season:
                    draft.fixture = Fixture.model_validate(dict(draft.fixture) | {"season": season})
                entries = _bring_up_to_date(draft, stored.pop(match_id, []), hours, report)
                file.writelines(dump_record(entry.record) + b"\n" for entry in entries)
    if not report.matches:
        cause = f"no {vendor} match with events could be read from it"
        raise InputError(
            [*folder.problems, Problem(str(path), cause, f"name a folder that holds {reader.NEEDS}")]
        )
    return report


def _bring_up_to_date(draft: Draft, stored: list[Entry], hours: int, report: ImportReport) -> list[Entry]:
    fixture = draft.fixture
    actions = pack(fixture, draft.touches, draft.pitch)
    if left_out := len(draft.touches) - len(actions.table):
        draft.notes.append(f"actions by neither side or at an impossible time are left out: {left_out}")
    last = max((to_datetime(entry.received_at) for entry in stored), default=None)
    now = datetime.now(UTC).replace(microsecond=0)
    added = []
    for record in revise(facts_of(fixture.match_id, stored), fixture, draft.events(), actions, hours):
        at = received_at(record, fixture.kickoff, last, now)
        added.append(Entry(record.model_copy(update={"received_at": at}), to_micros(at)))
    report.add(fixture, facts_of(fixture.match_id, stored + added), draft.notes)
    report.records_written += len(added)
    report.new += not stored
    report.corrected += bool(stored and added)
    return added
