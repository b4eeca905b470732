"""Who was on the pitch, replayed from one side's team sheet and changes. Nothing is repaired."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from gv_stream.football.clock import Axis
from gv_stream.records.events import Change, Lineup

_AT_THE_SAME_MOMENT = {"substitution": 0, "sending_off": 1, "withdrawal": 2}


class Spell(NamedTuple):
    """A player's time on the pitch, on the axis."""

    start: int
    end: int
    sent_off: bool = False

    def segments(self, cuts: Sequence[int]) -> int:
        """Bit i is set if he counts for segment i: his spell covers over half of it."""
        came_on, went_off, _ = self
        bits, bit, start = 0, 1, 0
        for end in cuts[1:]:
            seconds = (end if end < went_off else went_off) - (start if start > came_on else came_on)
            if 2 * seconds > end - start:
                bits |= bit
            bit, start = 2 * bit, end
        return bits


def replay(lineup: Lineup | None, changes: Iterable[Change], axis: Axis) -> dict[str, Spell]:
    """The spell of each player who had one."""
    length = axis.length
    starters = [player["id"] for player in lineup.players if player["starting"]] if lineup else []
    spells = dict.fromkeys(starters, Spell(0, length))
    on_pitch = set(starters)
    for change in sorted(changes, key=lambda c: (c.period, c.clock, _AT_THE_SAME_MOMENT[c.kind], c.id)):
        moment = axis.at(change.period, change.clock)
        if change.player_id in on_pitch:
            on_pitch.remove(change.player_id)
            sent_off = change.kind == "sending_off"
            spells[change.player_id] = Spell(spells[change.player_id].start, moment, sent_off)
        if change.kind == "substitution" and change.replacement_id not in spells:
            on_pitch.add(change.replacement_id)
            spells[change.replacement_id] = Spell(moment, length)
    return spells
