"""The live element board."""

from collections.abc import Sequence

from pydantic_core import to_json

from gv_stream.arena.live.scorer import Scorer, Surroundings
from gv_stream.arena.log import ELEMENTS, Partition, partitions_of
from gv_stream.boards.season import Season

_THE_MAP = ""  # in the place of a participant


class ElementsScorer(Scorer):
    """A row takes long enough to hold up a full-time whistle, so this runs apart from the ratings."""

    TOPIC = ELEMENTS

    def __init__(self, around: Surroundings, owned: Sequence[Partition]) -> None:
        # The disagreement map sets participants against each other, so the leader follows them all.
        leads = Partition(ELEMENTS, 0) in owned
        super().__init__(around, owned, partitions_of(around.log, ELEMENTS) if leads else ())
        self._drawn_from: dict[str, dict[str, object]] = {}

    def publish_counts(self, season: Season, only: set[str] | None) -> None:
        drawn_from = self._drawn_from.setdefault(season.name, {})
        ours = [name for name in season.element_participants() if self.home(name) in self.owned]
        for participant in drawn_from.keys() - {*ours, _THE_MAP}:
            del drawn_from[participant]
            self.put(season.name, "element", participant, None)
        for participant in [*ours, _THE_MAP] if self.leads else ours:
            if drawn_from.get(participant) != self._inputs(season, participant):
                self.unfinished[season.name, participant] = None

    def publish_intervals(self, season: Season, participant: str) -> None:
        if participant == _THE_MAP:
            self.put(season.name, "disagreement", "", to_json(season.disagreements(self.fold.as_of)))
        elif participant in season.element_participants():
            row = season.element_row(participant, self.fold.as_of, self.week.seed, season.settings.replicates)
            self.put(season.name, "element", participant, row.model_dump_json().encode())
        else:
            return
        self._drawn_from[season.name][participant] = self._inputs(season, participant)

    def _inputs(self, season: Season, participant: str) -> object:
        names = season.element_participants() if participant == _THE_MAP else [participant]
        return (
            self.week,
            season.settings,
            [(name, season.element_version(name, self.fold.as_of)) for name in names],
        )
