"""The smallest files of each vendor: match 7, in which team 1 is at home to team 2.

Players 101 to 111 start for team 1 and 112 to 118 are on its bench; team 2 has 201 to 218.
"""

import json
from datetime import UTC, datetime, timedelta
from itertools import count
from typing import NamedTuple
from xml.etree.ElementTree import Element, tostring

from gv_stream.feeds.vendors.importer import import_folder
from gv_stream.feeds.vendors.report import ImportReport
from gv_stream.feeds.vendors.store import facts_of, read_football
from gv_stream.football.facts import MatchFacts
from gv_stream.football.match import close_match
from gv_stream.records.vocabulary import ACTIONS, ZONES

TEAMS = {2: "away", 1: "home"}  # the away side is always written first
_ids = count(1000)


class Imported(NamedTuple):
    report: ImportReport
    facts: MatchFacts

    @property
    def match(self):
        return close_match(self.facts.fixture.value, self.facts.events())

    @property
    def said(self):
        return "\n".join(self.report.lines())

    def told(self, kind):
        """Each event of the kind: its period, minute and second, then any team, player and replacement."""
        fields = ("period", "minute", "second", "team_id", "player_id", "replacement_id")
        events = [event for event in self.facts.events() if event.kind == kind]
        return sorted(tuple(getattr(e, name) for name in fields if hasattr(e, name)) for e in events)

    def sheet(self, team):
        lineup = next(e for e in self.facts.events() if e.kind == "lineup" and e.team_id == str(team))
        return {player["id"]: player for player in lineup.players}

    def actions_of(self, player):
        actions = self.facts.actions.value
        rows = [row for row in actions.table if actions.players[row["player"]] == str(player)]
        return [f"{ZONES[row['zone']]}/{ACTIONS[row['action']]}" for row in rows]


def read_back(report, out, match_id="7"):
    return Imported(report, facts_of(match_id, read_football([out], only=match_id).get(match_id, [])))


def imported(vendor, folder, **options):
    out = folder / "records.jsonl"
    return read_back(import_folder(vendor, folder, out, **options), out)


def squad(team):
    return [(100 * team + number, number <= 11) for number in range(1, 19)]


def write_json(path, document):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(document))


def node(tag, *children, text=None, **attributes):
    element = Element(tag, {name: str(value) for name, value in attributes.items() if value is not None})
    element.text = text
    element.extend(children)
    return element


def wyscout_event(period, seconds, player, kind=(8, 85), tags=(), at=(50, 50), match=7):
    return {
        "id": next(_ids),
        "matchId": match,
        "teamId": player // 100,
        "playerId": player,
        "eventId": kind[0],
        "subEventId": kind[1],
        "matchPeriod": period,
        "eventSec": seconds,
        "tags": [{"id": tag} for tag in tags],
        "positions": [{"x": at[0], "y": at[1]}],
    }


def wyscout_match(match=7, score=(0, 0), final=(0, 0), swaps=(), reds=None, **fields):
    def side(team):
        lines = [{"playerId": p, "redCards": str((reds or {}).get(p, 0))} for p, _ in squad(team)]
        own = [{"minute": m, "playerOut": off, "playerIn": on} for m, off, on in swaps if off // 100 == team]
        sheet = {"lineup": lines[:11], "bench": lines[11:], "substitutions": own or "null"}
        scores = {"score": score[team - 1], "scoreET": final[team - 1]}
        return {"side": TEAMS[team], "teamId": team, "formation": sheet, **scores}

    sides = {str(team): side(team) for team in TEAMS}
    return {"wyId": match, "dateutc": "2020-02-01 15:00:00", "status": "Played", "teamsData": sides} | fields


def wyscout_ends(match=7):
    return [wyscout_event("1H", 2880.5, 111, match=match), wyscout_event("2H", 2940.5, 111, match=match)]


def write_wyscout(folder, events, matches, team_type="club"):
    players = [{"wyId": p, "shortName": f"P{p}", "role": {"code2": "MD"}} for t in TEAMS for p, _ in squad(t)]
    write_json(folder / "players.json", players)
    write_json(
        folder / "teams.json", [{"wyId": t, "name": f"\\u00c9quipe {t}", "type": team_type} for t in TEAMS]
    )
    write_json(folder / "matches_Test_League.json", matches)
    write_json(folder / "events_Test_League.json", events)


def wyscout(folder, *events, team_type="club", **match):
    write_wyscout(folder, [*events, *wyscout_ends()], [wyscout_match(**match)], team_type)
    return imported("wyscout", folder)


def statsbomb_event(kind, period, minute, second, player, **fields):
    clock = {"period": period, "minute": minute, "second": second}
    who = {"team": {"id": player // 100}, "player": {"id": player}}
    return {"id": f"e{next(_ids)}", "type": {"name": kind}, **clock, **who, **fields}


def write_statsbomb(folder, events, score=(0, 0), kick_off="15:00:00.000", ends=((1, 48, 0), (2, 94, 0))):
    frame = [statsbomb_event("Half End", *end, 100 * team) for end in ends for team in TEAMS]
    lineups = []
    for team in TEAMS:
        starters = [{"player": {"id": p}, "position": {"id": p % 100}} for p, starts in squad(team) if starts]
        frame.append(statsbomb_event("Starting XI", 1, 0, 0, 100 * team, tactics={"lineup": starters}))
        spells = [{"position_id": 23, "from": "00:00", "to": None}]
        players = [{"player_id": p, "player_name": "Same Name", "positions": spells} for p, _ in squad(team)]
        lineups.append({"team_id": team, "lineup": players})
    match = {
        "match_date": "2020-02-01",
        "kick_off": kick_off,
        "competition": {"competition_name": "Test League"},
        "season": {"season_name": "2019/2020"},
        "home_team": {"home_team_id": 1, "home_team_name": "Team 1"},
        "away_team": {"away_team_id": 2, "away_team_name": "Team 2"},
        "home_score": score[0],
        "away_score": score[1],
    }
    write_json(folder / "matches/1/1.json", [match | {"match_id": 7}, match | {"match_id": 8}])
    write_json(folder / "lineups/7.json", lineups)
    write_json(folder / "events/7.json", [*frame, *events])


def statsbomb(folder, *events, **match):
    write_statsbomb(folder, events, **match)
    return imported("statsbomb", folder)


def opta_event(kind, period, minute, second, player, qualifiers=None, number=0, at=(50, 50)):
    """In the names of MA3. A player such as 100 stands for his team alone."""
    return {
        "id": next(_ids),
        "eventId": number,
        "typeId": kind,
        "periodId": period,
        "timeMin": minute,
        "timeSec": second,
        "contestantId": str(player // 100),
        "playerId": str(player) if player % 100 else None,
        "x": at[0],
        "y": at[1],
        "timeStamp": "2020-08-04T09:00:00Z",  # typed in days later
        "qualifier": [{"qualifierId": key, "value": value} for key, value in (qualifiers or {}).items()],
    }


OPTA_ENDS = [
    opta_event(30, *end) for end in ((1, 48, 0, 100), (1, 48, 1, 200), (2, 94, 0, 100), (14, 0, 0, 100))
]
_F24_NAMES = {
    **{"id": "id", "x": "x", "y": "y", "eventId": "event_id", "typeId": "type_id", "periodId": "period_id"},
    **{"timeMin": "min", "timeSec": "sec", "contestantId": "team_id", "playerId": "player_id"},
    "timeStamp": "timestamp",
}


def write_f24(path, events, made_at="2020-08-02T00:00:00", date="2020-08-01T15:00:00"):
    nodes = [
        node(
            "Event",
            *(node("Q", qualifier_id=q["qualifierId"], value=q["value"]) for q in event["qualifier"]),
            **{theirs: event[ours] for ours, theirs in _F24_NAMES.items()},
        )
        for event in events
    ]
    teams = {f"{side}_team_{part}": team for team, side in TEAMS.items() for part in ("id", "name")}
    game = node("Game", *nodes, id=7, game_date=date, season_name="Season 2020/2021", **teams)
    path.write_bytes(tostring(node("Games", game, timestamp=made_at)))


def write_opta(folder, events, score=(0, 0), abandoned=False):
    def side(team):
        lines = [
            node("MatchPlayer", PlayerRef=f"p{p}", Status="Start", Position="Defender")
            if starts
            else node(
                "MatchPlayer", PlayerRef=f"p{p}", Status="Sub", Position="Substitute", SubPosition="Forward"
            )
            for p, starts in squad(team)
        ]
        return node("TeamData", node("PlayerLineUp", *lines), TeamRef=f"t{team}", Score=score[team - 1])

    info = node("MatchInfo", node("Result", Type="Abandoned" if abandoned else "NormalResult"))
    parts = node("Competition", node("Name", text="Test League")), node("MatchData", info, *map(side, TEAMS))
    (folder / "sheet.xml").write_bytes(tostring(node("SoccerFeed", node("SoccerDocument", *parts, uID="f7"))))
    write_f24(folder / "log.xml", events)


def statsperform_documents(events, score=(0, 0), abandoned=False):
    info = {
        "id": "7",
        "date": "2020-08-01Z",
        "time": "14:00:00Z",
        "competition": {"name": "Test League"},
        "tournamentCalendar": {"name": "2020/2021"},
        "contestant": [
            {"id": str(team), "name": str(team), "position": side} for team, side in TEAMS.items()
        ],
    }
    positions = {
        True: {"position": "Wing Back"},
        False: {"position": "Substitute", "subPosition": "Attacker"},
    }
    line_ups = [
        {
            "contestantId": str(team),
            "player": [{"playerId": str(p), **positions[starts]} for p, starts in squad(team)],
        }
        for team in TEAMS
    ]
    details = {
        "matchStatus": "Cancelled" if abandoned else "Played",
        "scores": {"ft": {"home": score[0], "away": score[1]}},
    }
    sheet = {"matchInfo": info, "liveData": {"matchDetails": details, "lineUp": line_ups}}
    return sheet, {"matchInfo": info, "liveData": {"event": events}}


def write_statsperform(folder, events, **match):
    sheet, log = statsperform_documents(events, **match)
    write_json(folder / "sheet.json", {"match": [sheet]})
    write_json(folder / "log.json", log)


def sportec_event(minutes, *nested, at=None):
    """`minutes` are of the wall clock, from the first kick-off."""
    time = datetime(2020, 2, 1, 15, tzinfo=UTC) + timedelta(minutes=minutes)
    place = {"X-Position": at[0], "Y-Position": at[1]} if at else {}
    return node("Event", *nested, EventId=next(_ids), EventTime=time.isoformat(), MatchId=7, **place)


def sportec(folder, *events, result="0:0", **full_time):
    teams = [
        node(
            "Team",
            node("Players", *(node("Player", PersonId=p, Starting=str(on).lower()) for p, on in squad(team))),
            TeamId=team,
        )
        for team in TEAMS
    ]
    names = {"HomeTeamId": 1, "HomeTeamName": "Team 1", "GuestTeamId": 2, "GuestTeamName": "Team 2"}
    general = node(
        "General", MatchId=7, Season="2019/2020", CompetitionName="Test League", Result=result, **names
    )
    sheet = node(
        "MatchInformation", general, node("Environment", PitchX=105, PitchY=68), node("Teams", *teams)
    )
    frame = [
        sportec_event(0, node("KickOff", GameSection="firstHalf", TeamLeft=1)),
        sportec_event(47, node("FinalWhistle", GameSection="firstHalf")),
        sportec_event(62, node("KickOff", GameSection="secondHalf")),
        sportec_event(110, node("FinalWhistle", GameSection="secondHalf", **full_time)),
    ]
    (folder / "sheet.xml").write_bytes(tostring(node("PutDataRequest", sheet)))
    (folder / "log.xml").write_bytes(tostring(node("PutDataRequest", *frame, *events)))
    return imported("sportec", folder)
