"""Small simulated seasons with every kind of trouble that the protocol speaks of, as dictionaries."""

import copy
import json
import random
import re
from datetime import datetime, timedelta

from gv_stream.records.parse import dump_record, parse_record
from gv_stream.simulator.entrants import Entrant
from gv_stream.simulator.season import simulate

SEASON = "2021/22"
_ENTRANTS = Entrant("sharp", "", 1, 0.5, 0.5), Entrant("edgy", "", 0, 0, 1, delivers=0.9)


def as_dictionary(record):
    return json.loads(dump_record(record))


def as_record(dictionary):
    return parse_record(json.dumps(dictionary), "made-up")


def later(time, **delay):
    return (datetime.fromisoformat(time) + timedelta(**delay)).isoformat().replace("+00:00", "Z")


def troubled_season(seed, *, leagues=2, clubs=4, rounds=14):
    """Unsorted, with repeats."""
    chance = random.Random(seed)
    simulated = simulate(seed, leagues=leagues, clubs=clubs, rounds=rounds, entrants=_ENTRANTS, actions=False)
    records = []
    for record in simulated.records:
        # One player turns out for two clubs, as after a transfer.
        record = json.loads(re.sub(r'"p5-3"', '"p1-3"', dump_record(record).decode()))
        if record.get("participant") == "edgy":  # means of these fall on the boundaries of rounding
            record["ratings"] = {
                p: chance.choice([6.1, 6.1, 6.1000000055, 6.100000011]) for p in record["ratings"]
            }
        records += [record, *_TROUBLE[record["type"]](record, chance)] if chance.random() > 0.01 else []
    records += chance.sample(records, len(records) // 10)
    chance.shuffle(records)
    return records


def _corrected(record, chance, **changes):
    """Sometimes at the very same time, so that the order of the file decides."""
    return (
        copy.deepcopy(record)
        | {"received_at": later(record["received_at"], days=chance.choice([0, 1, 9, 30]))}
        | changes
    )


def _fixture_trouble(record, chance):
    changes = [
        {"annulled": True},
        {"season": "other"},
        {"competition": "Cup"},
        {"kickoff": later(record["kickoff"], days=4)},
    ]
    return [_corrected(record, chance, **chance.choice(changes))] if chance.random() < 0.1 else []


def _deadline_trouble(record, chance):
    moved = later(record["due_at"], hours=chance.choice([-94, -93, -60, 72, 400]))
    return [_corrected(record, chance, due_at=moved)] if chance.random() < 0.15 else []


def _ratings_trouble(record, chance):
    trouble = []
    if chance.random() < 0.15:
        kept = chance.sample(sorted(record["ratings"]), chance.randint(15, 22))
        trouble.append(_corrected(record, chance, ratings={p: chance.randint(40, 90) / 10 for p in kept}))
    if chance.random() < 0.15:
        until = later(record["received_at"], days=chance.choice([1, 8, 20]))
        excuse = {
            "type": "exception",
            "participant": record["participant"],
            "match_ids": [record["match_id"]],
        }
        trouble.append(excuse | {"received_at": record["received_at"], "until": until, "reason": "outage"})
        record["received_at"] = later(record["received_at"], days=chance.choice([0, 5, 8]))
    return trouble


def _events_trouble(record, chance):
    events = record["events"]
    lineup = chance.choice([event for event in events if event["kind"] == "lineup"])
    player, other = (player["id"] for player in chance.sample(lineup["players"], 2))
    period, minute = chance.choice([(1, 20), (1, 55), (2, 40), (2, 45), (2, 57), (2, 70), (2, 99), (3, 95)])
    moment = {
        "id": f"x{chance.randrange(3)}",
        "period": period,
        "minute": minute,
        "second": chance.choice([0, 30]),
    }
    side = moment | {"team_id": lineup["team_id"]}
    unlisted = [line | {"role": None} if line["id"] == player else line for line in lineup["players"][:-2]]
    options = [
        [{"id": chance.choice(events)["id"], "kind": "void"}],
        [side | {"kind": "sending_off", "player_id": player}],
        [side | {"kind": "withdrawal", "player_id": player}],
        [side | {"kind": "substitution", "player_id": player, "replacement_id": other}],
        [side | {"kind": "goal"}],
        [
            side | {"kind": "goal"},
            {"id": "again", "kind": "period_end", "period": 2, "minute": 93, "second": 0},
        ],
        [moment | {"kind": "period_end"}],
        [lineup | {"id": "second sheet", "players": unlisted}],
    ]
    return [
        _corrected(record, chance, events=chance.choice(options))
        for _ in range(chance.choice([0, 0, 0, 1, 2]))
    ]


_TROUBLE = {
    "fixture": _fixture_trouble,
    "deadline": _deadline_trouble,
    "ratings": _ratings_trouble,
    "events": _events_trouble,
}
