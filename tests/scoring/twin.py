"""The protocol done the slow, obvious way: dictionaries, fractions, and a look at every pair.

It shares no code with the product.
"""

from collections import defaultdict
from datetime import datetime, timedelta
from fractions import Fraction
from itertools import combinations
from types import SimpleNamespace

FIVE = ("pairs", "concordant", "discordant", "tied_signal", "tied_outcome")
KINDS = ("substitution", "sending_off", "withdrawal")


def every_pair(rows):
    """The five counts of rows of (stratum, signal, outcome)."""
    counts, strata = dict.fromkeys(FIVE, 0), defaultdict(list)
    for stratum, signal, outcome in rows:
        strata[stratum].append((signal, outcome))
    for members in strata.values():
        for (signal_a, outcome_a), (signal_b, outcome_b) in combinations(members, 2):
            agreement = (signal_a - signal_b) * (outcome_a - outcome_b)
            counts["pairs"] += 1
            counts["concordant"] += agreement > 0
            counts["discordant"] += agreement < 0
            counts["tied_signal"] += signal_a == signal_b
            counts["tied_outcome"] += outcome_a == outcome_b
    return counts


def rounded(number):
    return round(Fraction(number) * 10**9)


def mean(numbers):
    return sum(map(Fraction, numbers)) / len(numbers)


def weighted_mean(pairs):
    weight = sum(seconds for _, seconds in pairs)
    return sum(value * seconds for value, seconds in pairs) / weight if weight else None


class Twin:
    def __init__(self, records, season, as_of):
        when = datetime.fromisoformat
        once = [record for index, record in enumerate(records) if record not in records[:index]]
        fixtures, events, due_at = {}, defaultdict(dict), {}
        self.until, self.sent = {}, defaultdict(list)
        for record in sorted(once, key=lambda record: when(record["received_at"])):
            if when(record["received_at"]) > as_of:
                continue
            if record["type"] == "fixture":
                fixtures[record["match_id"]] = record
            for event in record.get("events", []):
                events[record["match_id"]].pop(event["id"], None)
                events[record["match_id"]][event["id"]] = event
            for match_id in record.get("match_ids", []):
                if record["type"] == "deadline":
                    due_at[match_id] = when(record["due_at"])
                else:
                    self.until[record["participant"], match_id] = when(record["until"])
            if record["type"] == "ratings":
                self.sent[record["participant"], record["match_id"]].append(
                    (when(record["received_at"]), record["ratings"])
                )
        fixtures = {name: fixture for name, fixture in fixtures.items() if fixture["season"] == season}
        self.participants = {participant for participant, match_id in self.sent if match_id in fixtures}
        replayed = (
            replay(fixture, events[name].values(), due_at.get(name)) for name, fixture in fixtures.items()
        )
        self.matches = sorted(filter(None, replayed), key=lambda match: (match.kickoff, match.id))

    def informing(self, match):
        return [
            m for m in self.matches if m.due_at and m.kickoff < match.kickoff and m.due_at <= match.kickoff
        ]

    def known_ratings(self, participant, earlier, match):
        """The participant's counted ratings for an earlier match, if they may inform this one."""
        for limit in earlier.due_at, self.until.get((participant, earlier.id)):
            if in_time := [
                ratings for at, ratings in self.sent[participant, earlier.id] if limit and at <= limit
            ]:
                return {p: Fraction(str(r)) for p, r in in_time[-1].items()} if limit <= match.kickoff else {}
        return {}

    def segments(self, participant):
        """By match and segment: the stratum, the three signals and the outcome."""
        rows = {}
        for match in self.matches:
            earlier = self.informing(match)
            rated, filed = defaultdict(list), defaultdict(list)
            for other in earlier:
                ratings = self.known_ratings(participant, other, match)
                for side in other.sides:
                    for player in side.seconds.keys() & ratings.keys():
                        rated[player].append((ratings[player], side.seconds[player]))
                    for filing in ("points", side.club), ("points", other.competition):
                        filed[filing].append(side.points)
                    for index in other.resolved:
                        for player in side.counting[index]:
                            for filing in filings(player, side, other):
                                filed[filing].append(side.sign * other.outcomes[index])

            def first_found(keys, filed=filed):
                return next((mean(filed[key]) for key in keys if filed[key]), 0)

            for index in match.resolved:
                priors = [[weighted_mean(rated[p]) for p in side.counting[index]] for side in match.sides]
                priors = [[prior for prior in side if prior is not None] for side in priors]
                if min(map(len, priors)) < 9:
                    continue
                plus_minus = [
                    mean([first_found(filings(p, s, match)) for p in s.counting[index]]) for s in match.sides
                ]
                floor = [
                    first_found([("points", s.club), ("points", match.competition)]) for s in match.sides
                ]
                signals = [rounded(home - away) for home, away in (map(mean, priors), plus_minus, floor)]
                state = max(-2, min(2, sum(match.outcomes[:index])))
                rows[match.id, index] = (index, state), signals, match.outcomes[index]
        return rows

    def player_counts(self, participant):
        rows = self.segments(participant).values()
        return {
            name: every_pair((stratum, signals[column], outcome) for stratum, signals, outcome in rows)
            for column, name in enumerate(("participant", "plus_minus", "floor"))
        }

    def coach_counts(self, participant):
        rows = []
        for club in {side.club for match in self.matches for side in match.sides}:
            played = [(m, s) for m in self.matches for s in m.sides if s.club == club and s.sheet is not None]
            for number, (pivot, _) in enumerate(played):
                earlier = [match.id for match in self.informing(pivot)]
                before = [(n + 1, m, s) for n, (m, s) in enumerate(played) if m.id in earlier][-5:]
                after = played[number : number + 5]
                if len(before) == len(after) == 5:
                    rows += self.window(participant, club, pivot, before, after)
        return {
            name: every_pair((stratum, signals[column], outcome) for stratum, signals, outcome in rows)
            for column, name in enumerate(("participant", "minutes_share", "recency"))
        }

    def window(self, participant, club, pivot, before, after):
        def share(player, matches):
            return Fraction(
                sum(s.seconds.get(player, 0) for m, s in matches), sum(m.length for m, s in matches)
            )

        known = {match.id: self.known_ratings(participant, match, pivot) for _, match, _ in before}
        roles = {player: role for _, _, side in before for player, role in side.sheet.items()}
        for player, role in roles.items():
            spells = [(number, m, s.seconds[player]) for number, m, s in before if s.seconds.get(player)]
            prior = weighted_mean(
                [(known[m.id][player], time) for _, m, time in spells if player in known[m.id]]
            )
            if prior is not None:
                recency = weighted_mean(
                    [(number + Fraction(time, m.length), time) for number, m, time in spells]
                )
                bar = rounded(share(player, [(m, s) for _, m, s in before]))
                stratum = club, pivot.id, role, min(4, 5 * bar // 10**9)
                yield stratum, [rounded(prior), bar, rounded(recency)], rounded(share(player, after))


def filings(player, side, match):
    role = (side.sheet or {}).get(player)
    return [("player", player), ("role", side.club, role), ("club", side.club), ("all", match.competition)]


def clock(event):
    return 60 * event["minute"] + event["second"]


def replay(fixture, events, due_at):
    events = [event for event in events if event["kind"] != "void" and event.get("period", 1) <= 2]
    ends = {event["period"]: event for event in events if event["kind"] == "period_end"}
    if len(ends) < 2 or fixture.get("annulled"):
        return None
    half, full = clock(ends[1]), clock(ends[2])
    length = half + max(0, full - 2700)
    cuts = [0, half, min(half + 1500, length), length]

    def on_axis(event):
        return (
            min(clock(event), half)
            if event["period"] == 1
            else min(max(half + clock(event) - 2700, half), length)
        )

    clubs = fixture["home"]["id"], fixture["away"]["id"]
    goals, outcomes = [0, 0], [0, 0, 0]
    for goal in (event for event in events if event["kind"] == "goal"):
        goals[clubs.index(goal["team_id"])] += 1
        outcomes[goal["period"] - 1 + (goal["period"] == 2 and clock(goal) >= 4200)] += (
            1 if goal["team_id"] == clubs[0] else -1
        )
    score = ends[2].get("score") or goals
    resolved = {0, 1, 2} if score == goals and full > 4200 else set()

    sides = []
    for club, sign in zip(clubs, (1, -1), strict=True):
        ours = [event for event in events if event.get("team_id") == club]
        lineup = next((event["players"] for event in reversed(ours) if event["kind"] == "lineup"), None)
        came_on, went_off, sent_off = {p["id"]: 0 for p in lineup or [] if p["starting"]}, {}, set()
        changes = [event for event in ours if event["kind"] in KINDS]
        for change in sorted(changes, key=lambda e: (e["period"], clock(e), KINDS.index(e["kind"]), e["id"])):
            if change["player_id"] in came_on.keys() - went_off.keys():
                went_off[change["player_id"]] = on_axis(change)
                sent_off |= {change["player_id"]} if change["kind"] == "sending_off" else set()
            if change["kind"] == "substitution":
                came_on.setdefault(change["replacement_id"], on_axis(change))
        spells = {player: (start, went_off.get(player, length)) for player, start in came_on.items()}
        counting = []
        for index in range(3):
            start, end = cuts[index : index + 2]
            counting.append(
                [p for p, (on, off) in spells.items() if min(off, end) - max(on, start) > (end - start) / 2]
            )
            short = [
                player for player in sent_off if went_off[player] < end and player not in counting[index]
            ]
            resolved -= {index} if len(counting[index]) != 11 - len(short) else set()
        lead = sign * (score[0] - score[1])
        sides.append(
            SimpleNamespace(
                club=club,
                sign=sign,
                sheet=None if lineup is None else {player["id"]: player["role"] for player in lineup},
                seconds={player: off - on for player, (on, off) in spells.items()},
                counting=counting,
                points=3 if lead > 0 else 1 if lead == 0 else 0,
            )
        )
    kickoff = datetime.fromisoformat(fixture["kickoff"])
    return SimpleNamespace(
        id=fixture["match_id"],
        competition=fixture["competition"],
        kickoff=kickoff,
        due_at=due_at if due_at and due_at >= kickoff + timedelta(hours=3) else None,
        length=length,
        outcomes=outcomes,
        resolved=resolved,
        sides=sides,
    )
