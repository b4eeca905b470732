"""One match as text: its segments, what happened when, and who counts where."""

from collections.abc import Iterator
from itertools import pairwise

from gv_stream.feeds.vendors.checks import doubts, why_unfinished
from gv_stream.feeds.vendors.draft import Moment, clock_text, moment_of
from gv_stream.football.clock import LAST_SEGMENT_STARTS, SECOND_HALF_STARTS
from gv_stream.football.facts import MatchFacts
from gv_stream.football.match import Match, Side, close_match
from gv_stream.football.occupancy import Spell
from gv_stream.records.events import Change, Goal, PeriodEnd
from gv_stream.records.times import NEVER, to_micros, to_text

_CELL_SECONDS = 150
Names = dict[str, str]


def timeline(facts: MatchFacts) -> Iterator[str]:
    """Lines that still hold users' text as it came."""
    fixture = facts.fixture.value
    match = close_match(fixture, facts.events()) if fixture else None
    teams = {team.id: team.name for team in (fixture.home, fixture.away)} if fixture else {}
    players = {
        player["id"]: f"{player['name']} ({player['id']})"
        for event in facts.events()
        if event.kind == "lineup"
        for player in event.players
    }
    if fixture:
        score = "{}-{}".format(*match.score) if match else "v"
        due = "no deadline" if facts.due_at == NEVER else f"due {to_text(facts.due_at)}"
        yield f"{fixture.home.name} {score} {fixture.away.name}"
        yield f"{fixture.competition} {fixture.season}, kick-off {to_text(to_micros(fixture.kickoff))}, {due}"
    if match is None:
        yield f"Unfinished: {why_unfinished(facts)}."
    elif match.unsound:
        yield f"Unsound: {match.unsound}."
    yield ""
    yield from _events(facts, teams, players)
    if match:
        yield ""
        yield from _segments(match)
        for index, side in enumerate(match.sides):
            yield ""
            yield _row(_goal_marks(match, index), "on", "off", "counts", teams[side.team_id])
            yield from _spells(match, side, players)
        if found := [f"Worth a look: {doubt}." for doubt in doubts(facts, match)]:
            yield from ("", *found)


def _events(facts: MatchFacts, teams: Names, players: Names) -> Iterator[str]:
    told = [
        (moment_of(event), _tell(event, teams, players))
        for event in facts.events()
        if event.kind != "lineup" and event.kind != "void"
    ]
    cut = Moment(2, LAST_SEGMENT_STARTS)
    if any(when >= cut for when, _ in told):
        told.insert(0, (cut, "-- cut: segment 3 starts --"))  # first, because a goal at 70:00 is in segment 3
    yield "period   clock"
    for when, what in sorted(told, key=lambda line: line[0]):
        remark = " (not scored)" if when.period > 2 else ""
        yield f"{when.period:>6}  {clock_text(when.clock):>6}  {what}{remark}"


def _tell(event: Change | Goal | PeriodEnd, teams: Names, players: Names) -> str:
    if event.kind == "period_end":
        stated = ", stated score {}-{}".format(*event.score) if event.score else ""
        return f"-- end of period {event.period}{stated} --"
    team = teams.get(event.team_id, f"team {event.team_id}")
    if event.kind == "goal":
        return f"GOAL for {team}"
    player = players.get(event.player_id, event.player_id)
    if event.kind == "substitution":
        return f"{team}: {players.get(event.replacement_id, event.replacement_id)} on for {player}"
    return f"{team}: {player} {'is sent off' if event.kind == 'sending_off' else 'leaves, unreplaced'}"


def _segments(match: Match) -> Iterator[str]:
    yield "segment  length  state  outcome"
    lengths = [clock_text(end - start) for start, end in pairwise(match.axis.cuts)]
    for number, (segment, length) in enumerate(zip(match.segments, lengths, strict=True), 1):
        verdict = f"unresolved: {segment.unresolved}" if segment.unresolved else "resolved"
        yield f"{number:>7}  {length:>6}  {segment.state:>+5}  {segment.outcome:>+7}  {verdict}"


def _spells(match: Match, side: Side, players: Names) -> Iterator[str]:
    if side.sheet is None:
        yield "  (no team sheet)"
    for player, spell in sorted(side.spells.items(), key=lambda item: (item[1].start, -item[1].end)):
        bars = [
            "".join("=" if spell.start <= (start + end) // 2 < spell.end else " " for start, end in cells)
            for cells in _cells(match)
        ]
        name = f"{(side.sheet or {}).get(player) or '--'} {players.get(player, player)}"
        yield _row(bars, *_on_off_counts(match, spell), f"{name}, sent off" if spell.sent_off else name)


def _on_off_counts(match: Match, spell: Spell) -> tuple[str, str, str]:
    bits = spell.segments(match.axis.cuts)
    counts = [str(index + 1) if bits >> index & 1 else "-" for index in range(len(match.segments))]
    half_time = match.axis.half_time
    # At half-time a spell ends on the first half's clock, and starts on the second's.
    on = spell.start if spell.start < half_time else spell.start - half_time + SECOND_HALF_STARTS
    off = spell.end if spell.end <= half_time else spell.end - half_time + SECOND_HALF_STARTS
    return clock_text(on), clock_text(off), " ".join(counts)


def _goal_marks(match: Match, side: int) -> list[str]:
    last = match.axis.length - 1
    goals = [
        min(match.axis.at(goal.period, goal.clock), match.axis.half_time - 1 if goal.period == 1 else last)
        for goal in match.goals
        if goal.side == side
    ]
    return [
        "".join("G" if any(start <= goal < end for goal in goals) else "." for start, end in cells)
        for cells in _cells(match)
    ]


def _cells(match: Match) -> list[list[tuple[int, int]]]:
    """For each segment, the stretches of the axis that one character stands for."""
    return [
        list(pairwise([*range(start, end, _CELL_SECONDS), end])) for start, end in pairwise(match.axis.cuts)
    ]


def _row(segments: list[str], on: str, off: str, counts: str, name: str) -> str:
    return f"|{'|'.join(segments)}| {on:>6} {off:>6}  {counts:<6}  {name}"
