"""What an import did, and which matches need a look."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from gv_stream.feeds.vendors.checks import doubts, why_unfinished
from gv_stream.football.facts import MatchFacts
from gv_stream.football.match import close_match
from gv_stream.records.models import Fixture
from gv_stream.records.problems import Problem

Kind = Literal["unsound", "unresolved", "unfinished", "note"]
_HEADINGS: dict[Kind, str] = {
    "unsound": "Unsound, so that no segment is scored",
    "unresolved": "Unresolved segments",
    "unfinished": "Unfinished, and on no board",
    "note": "Worth a look",
}


@dataclass(frozen=True)
class Finding:
    kind: Kind
    match_id: str
    match: str
    reason: str


@dataclass
class ImportReport:
    matches: int = 0
    new: int = 0
    corrected: int = 0
    without_events: int = 0
    segments: int = 0
    resolved: int = 0
    actions: int = 0
    records_written: int = 0
    seasons: Counter[str] = field(default_factory=Counter)  # matches read, by season
    findings: list[Finding] = field(default_factory=list)
    not_read: list[Problem] = field(default_factory=list)

    def add(self, fixture: Fixture, facts: MatchFacts, notes: list[str]) -> None:
        """Judge a match as the boards will: from its records."""
        self.matches += 1
        self.seasons[fixture.season] += 1
        self.actions += len(facts.actions.value.table) if facts.actions.value else 0
        found: list[tuple[Kind, str]] = [("note", note) for note in notes]
        match = close_match(fixture, facts.events())
        if match is None:
            found.append(("unfinished", why_unfinished(facts)))
        else:
            reasons = [
                f"segment {n}: {s.unresolved}" for n, s in enumerate(match.segments, 1) if s.unresolved
            ]
            self.segments += len(match.segments)
            self.resolved += len(match.segments) - len(reasons)
            if reasons:
                found.append(
                    ("unsound", match.unsound) if match.unsound else ("unresolved", "; ".join(reasons))
                )
            found += [("note", doubt) for doubt in doubts(facts, match)]
        title = f"{fixture.home.name} v {fixture.away.name}"
        self.findings += [Finding(kind, fixture.match_id, title, reason) for kind, reason in found]

    def lines(self) -> Iterator[str]:
        unchanged = self.matches - self.new - self.corrected
        share = f" ({100 * self.resolved / self.segments:.2f}%)" if self.segments else ""
        changes = f"{self.new:,} new, {self.corrected:,} corrected, {unchanged:,} unchanged"
        yield f"Matches read: {self.matches:,} ({changes})"
        if self.without_events:
            yield f"Listed with no events, and passed over: {self.without_events:,}"
        yield "Seasons: " + ", ".join(f"{name} ({count:,})" for name, count in sorted(self.seasons.items()))
        yield f"Segments resolved: {self.resolved:,} of {self.segments:,}{share}"
        yield f"On-ball actions: {self.actions:,}"
        yield f"Records written: {self.records_written:,}"
        if self.not_read:
            yield from ("", "Not read:")
            yield from (f"  {problem}" for problem in self.not_read)
        for kind, heading in _HEADINGS.items():
            if found := [finding for finding in self.findings if finding.kind == kind]:
                yield from ("", f"{heading}:")
                yield from (f"  {finding.match_id}  {finding.match}: {finding.reason}" for finding in found)
