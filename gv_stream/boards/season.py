"""One season's scores, kept in step with the ledger by redoing only what a change can reach."""

from collections.abc import Hashable, Iterable
from functools import lru_cache

import numpy as np

from gv_stream.boards.coach import ClubCounts, coach_row, count_windows, rate_windows
from gv_stream.boards.delivered import DeliveredRatings
from gv_stream.boards.element.board import ElementBoard
from gv_stream.boards.played import Played, Turnover
from gv_stream.boards.player import PlayerScore, Yardsticks
from gv_stream.boards.results import CoachRow, Disagreement, ElementRow, PlayerRow
from gv_stream.boards.signals import Elevens
from gv_stream.boards.windows import Windows, club_windows
from gv_stream.football.ledger import Changes, Ledger
from gv_stream.football.match import Match
from gv_stream.pairs.arrays import Ints
from gv_stream.records.fields import DeliveryType
from gv_stream.records.progress import Report, quietly
from gv_stream.records.settings import Settings


class Rater:
    """A participant on the player board and in the coach column."""

    def __init__(self, played: Played) -> None:
        self.delivered = DeliveredRatings(played)
        self.player = PlayerScore(played, self.delivered)
        self.windows: dict[str, Ints] = {}  # by club; an array is replaced, never changed
        self.clubs: dict[str, ClubCounts] = {}


class Season:
    def __init__(self, name: str, ledger: Ledger, settings: Settings) -> None:
        self.name, self.ledger, self.settings = name, ledger, settings
        self.played = Played()
        self.raters: dict[str, Rater] = {}
        self.competition_of: dict[str, str] = {}  # every fixture of the season, finished or not
        self.elements = ElementBoard(self.played, ledger, settings)
        self._yardsticks = Yardsticks()
        self._unmeasured: list[Ints] = []  # slots that have moved since the yardsticks were last updated
        self._windows: dict[str, Windows] = {}
        self._unseen = Changes(set(ledger.facts), Changes.none().deliveries)

    def note(self, changes: Changes) -> None:
        self._unseen.matches.update(changes.matches)
        for participant, match_ids in changes.deliveries.items():
            self._unseen.deliveries[participant].update(match_ids)

    def settle(self, report: Report = quietly) -> None:
        changes, self._unseen = self._unseen, Changes.none()
        if not changes.matches and not changes.deliveries:
            return
        turnover = self._take_matches(changes.matches)
        self.elements.note(changes, turnover)
        self._unmeasured.append(np.concatenate(turnover))
        if self.ledger.deliveries["ratings"]:  # a fold of elements alone needs no baseline and no windows
            moved, self._unmeasured = np.concatenate(self._unmeasured), []
            self._settle_raters(changes, turnover, moved, report)

    def _settle_raters(self, changes: Changes, turnover: Turnover, moved: Ints, report: Report) -> None:
        played = self.played
        # Participants with the same deliveries outstanding share the work of finding the elevens.
        shared = lru_cache(maxsize=2)(lambda slots: Elevens(played, np.frombuffer(slots, np.int64)))

        def elevens_after(slots: Ints) -> Elevens:
            return shared(played.informed_by(slots).tobytes())

        if len(moved):
            self._yardsticks.update(elevens_after(moved))
        for club in self._clubs_in(moved):
            self._windows.pop(club, None)

        senders = self.ledger.deliveries["ratings"]
        for done, (participant, sent) in enumerate(senders.items()):
            report("Counting pairs", done, len(senders))
            if sent.keys().isdisjoint(self.competition_of.keys()):
                self.raters.pop(participant, None)
                continue
            delivered = self._enrol(participant, changes)
            if len(touched := np.union1d(moved, delivered)):
                rater = self.raters[participant]
                self._take_ratings(participant, rater, np.union1d(turnover.added, delivered))
                rater.player.retract(turnover.retired)
                rater.player.update(elevens_after(touched), self._yardsticks, self.settings.min_rated_players)
                self._count_clubs(rater, touched)

    def _count_clubs(self, rater: Rater, touched: Ints) -> None:
        """Only those that it rates or once rated, since many participants enter few of the competitions."""
        played = self.played
        rated = set(played.matches["club"][rater.delivered.standings["counted"]].ravel().tolist())
        for club in self._clubs_in(touched):
            if played.clubs[club] in rated or club in rater.windows:
                if club not in self._windows:
                    self._windows[club] = club_windows(
                        played, played.clubs[club], self.settings.minutes_bands
                    )
                rater.windows[club] = rate_windows(self._windows[club], rater.delivered)
                rater.clubs[club] = count_windows(rater.windows[club])

    def _enrol(self, participant: str, changes: Changes) -> Ints:
        """The slots whose deliveries it has yet to take in: for a new rater, all of them."""
        slot_of = self.played.slot_of
        if participant not in self.raters:
            self.raters[participant] = Rater(self.played)
            return np.array(list(slot_of.values()), np.int64)
        return np.array([slot_of[m] for m in changes.deliveries[participant] if m in slot_of], np.int64)

    def entered(self, delivery_type: DeliveryType, participant: str) -> set[str]:
        """The competitions for which the participant has sent anything of this type."""
        sent = self.ledger.deliveries[delivery_type].get(participant, {})
        return {competition for competition in set(map(self.competition_of.get, sent)) if competition}

    def player_row(self, participant: str, as_of: int, seed: int, replicates: int) -> PlayerRow:
        entered, method = self.entered("ratings", participant), self.settings.interval_method
        return self.raters[participant].player.row(participant, entered, as_of, seed, replicates, method)

    def coach_row(self, participant: str, seed: int, replicates: int) -> CoachRow:
        rater, method = self.raters[participant], self.settings.interval_method
        return coach_row(participant, rater.clubs, seed, replicates, method, **rater.delivered.flags())

    def element_participants(self) -> list[str]:
        senders, fixtures = self.ledger.deliveries["elements"], self.competition_of.keys()
        return sorted(name for name, sent in senders.items() if not sent.keys().isdisjoint(fixtures))

    def element_row(self, participant: str, as_of: int, seed: int, replicates: int) -> ElementRow:
        """Unranked, since ranks need every row. With no replicates, the counts alone."""
        return self.elements.row(participant, self.entered("elements", participant), as_of, seed, replicates)

    def element_version(self, participant: str, as_of: int) -> Hashable:
        """Equal to an earlier version, in this process, only if the same draws would give the same row."""
        return self.elements.version(participant, as_of), frozenset(self.entered("elements", participant))

    def disagreements(self, as_of: int) -> list[Disagreement]:
        """The maps that a board publishes."""
        return self.elements.maps(self.element_participants(), as_of)

    def _take_matches(self, match_ids: Iterable[str]) -> Turnover:
        versions: dict[str, tuple[Match, int] | None] = {}
        for match_id in match_ids:
            facts, match = self.ledger.facts[match_id], self.ledger.finished.get(match_id)
            fixture = facts.fixture.value
            if fixture and fixture.season == self.name:
                self.competition_of[match_id] = fixture.competition
                versions[match_id] = (match, facts.due_at) if match else None
            elif self.competition_of.pop(match_id, None):
                versions[match_id] = None
        return self.played.update(versions)

    def _take_ratings(self, participant: str, rater: Rater, slots: Ints) -> None:
        match_ids = (self.played.by_slot[slot].fixture.match_id for slot in slots.tolist())
        rater.delivered.update(slots, [self.ledger.standing("ratings", participant, m) for m in match_ids])

    def _clubs_in(self, slots: Ints) -> set[str]:
        return {side.team_id for slot in slots.tolist() for side in self.played.by_slot[slot].sides}
