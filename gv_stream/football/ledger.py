"""Everything that the records say, whatever order they came in. It also notes what each one changed."""

from collections import defaultdict
from typing import NamedTuple

from gv_stream.football.deadlines import Standing, judge
from gv_stream.football.facts import Latest, MatchFacts
from gv_stream.football.match import Match, close_match
from gv_stream.football.outlines import is_repeat, outlined
from gv_stream.records.fields import DeliveryType
from gv_stream.records.models import Actions, Entry, Fixture
from gv_stream.records.problems import InputError, quoted
from gv_stream.records.times import to_micros


class Changes(NamedTuple):
    matches: set[str]
    deliveries: defaultdict[str, set[str]]  # match ids, by participant

    @classmethod
    def none(cls) -> "Changes":
        return cls(set(), defaultdict(set))


class Ledger:
    def __init__(self) -> None:
        self.facts: defaultdict[str, MatchFacts] = defaultdict(MatchFacts)
        self.finished: dict[str, Match] = {}
        # By type, then participant, then match.
        self.deliveries: dict[DeliveryType, dict[str, dict[str, list[Entry]]]] = {
            "ratings": {},
            "elements": {},
        }
        self.exceptions: dict[tuple[str, str], Latest[int]] = {}  # by participant and match
        self._changes = Changes.none()
        self._to_close: set[str] = set()

    def add(self, entry: Entry) -> None:
        record, received_at = entry.record, entry.received_at
        if record.type == "events":
            self.facts[record.match_id].offer_events(record, received_at)
            self._to_close.add(record.match_id)
        elif record.type == "ratings" or record.type == "elements":
            sent = (
                self.deliveries[record.type]
                .setdefault(record.participant, {})
                .setdefault(record.match_id, [])
            )
            entry = outlined(entry)
            if not any(is_repeat(entry, earlier) for earlier in sent):
                sent.append(entry)
                self._changes.deliveries[record.participant].add(record.match_id)
        elif record.type == "fixture":
            self.facts[record.match_id].fixture.offer(record, received_at, record)
            self._to_close.add(record.match_id)
        elif record.type == "actions":
            self.facts[record.match_id].actions.offer(record, received_at, record)
            self._changes.matches.add(record.match_id)
        elif record.type == "deadline":
            for match_id in record.match_ids:
                self.facts[match_id].deadline.offer(to_micros(record.due_at), received_at, record)
            self._changes.matches.update(record.match_ids)
        else:
            for match_id in record.match_ids:
                latest = self.exceptions.setdefault((record.participant, match_id), Latest())
                latest.offer(to_micros(record.until), received_at, record)
            self._changes.deliveries[record.participant].update(record.match_ids)

    def adopt(self, fixture: Fixture, match: Match | None, actions: Actions | None) -> None:
        """Take a match as another ledger has closed it, in place of its fixture, events and actions."""
        facts = self.facts[fixture.match_id]
        facts.fixture.value, facts.actions.value = fixture, actions
        self._set_finished(fixture.match_id, match)

    def settle(self) -> Changes:
        """Close the matches that have ended or been corrected, and return what has changed."""
        while self._to_close:
            facts = self.facts[match_id := self._to_close.pop()]
            fixture = facts.fixture.value
            self._set_finished(match_id, close_match(fixture, facts.events()) if fixture else None)
        changes, self._changes = self._changes, Changes.none()
        return changes

    def fixture(self, match_id: str) -> Fixture | None:
        facts = self.facts.get(match_id)
        return facts.fixture.value if facts else None

    def fixtures(self) -> list[Fixture]:
        return [facts.fixture.value for facts in self.facts.values() if facts.fixture.value]

    def seasons(self) -> list[str]:
        return sorted({fixture.season for fixture in self.fixtures()})

    def choose_season(self, name: str | None) -> str | None:
        """The named season, or that of the latest finished match or, with none, fixture. Settle first."""
        if name is None:
            fixtures = [match.fixture for match in self.finished.values()] or self.fixtures()
            return max((fixture.kickoff, fixture.season) for fixture in fixtures)[1] if fixtures else None
        if name not in (known := self.seasons()):
            mend = f"name one of {', '.join(map(quoted, known))}" if known else "leave the season out"
            raise InputError.of("season", f"no fixture so far is in {quoted(name)}", mend)
        return name

    def standing(self, delivery_type: DeliveryType, participant: str, match_id: str) -> Standing:
        sent = self.deliveries[delivery_type].get(participant, {}).get(match_id, ())
        exception = self.exceptions.get((participant, match_id))
        return judge(sent, self.facts[match_id].due_at, exception.value if exception else None)

    def _set_finished(self, match_id: str, match: Match | None) -> None:
        self._changes.matches.add(match_id)
        if match:
            self.finished[match_id] = match
        else:
            self.finished.pop(match_id, None)
