import json
import subprocess
import uuid
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import httpx

from gv_stream import Client
from gv_stream.arena.log import SOURCES, partitions_of
from gv_stream.records.api import JSON_LINES
from gv_stream.records.signing import Signer
from tests.conftest import gv_process, open_arena, run_gv

PLAYERS = [f"{side}{number}" for side in "ha" for number in range(1, 12)]


def hours(count):
    return (datetime.now(UTC) + timedelta(hours=count)).isoformat()


def ratings(match_id, value=6.5, **more):
    return {"match_id": match_id, "ratings": dict.fromkeys(PLAYERS, value), **more}


def lines(*documents):
    return "".join(json.dumps(document) + "\n" for document in documents)


def elements_csv(*match_ids, value=0.1):
    header = "match_id,team_id,player_id,period,minute,second,element_type,situation,value\n"
    return header + "".join(f"{match_id},h,h1,1,3,4,pass,c3/pass/0,{value}\n" for match_id in match_ids)


def football(match_id, kickoff, season="now", home="Home", finished=True):
    def sheet(side):
        players = [{"id": p, "name": home, "starting": True, "role": None} for p in PLAYERS if p[0] == side]
        bench = {"id": f"{side}12", "name": "Unused", "starting": False, "role": None}
        return {"id": side, "kind": "lineup", "team_id": side, "players": [*players, bench]}

    ends = [{"id": f"e{n}", "kind": "period_end", "period": n, "minute": 45 * n, "second": 0} for n in (1, 2)]
    sides = {"home": {"id": "h", "name": home}, "away": {"id": "a", "name": "Away"}}
    fixture = {"match_id": match_id, "season": season, "competition": match_id, "kickoff": kickoff}
    events = [sheet("h"), sheet("a"), *(ends if finished else [])]
    return [
        {"type": "fixture", **fixture, **sides},
        {"type": "events", "match_id": match_id, "events": events},
    ]


class Caller(NamedTuple):
    name: str | None
    key: str
    http: httpx.Client

    @property
    def signer(self):
        return Signer.from_secret(self.key)

    def send(self, method, path, headers=None, **more):
        signed = {"Authorization": f"Bearer {self.key}"} if self.key else {}
        return self.http.request(method, f"/api/v1/{path}", headers=signed | (headers or {}), **more)

    def get(self, path, **query):
        return self.send("GET", path, params=query)

    def post(self, path, body, headers=None):
        return self.send("POST", path, headers, **{"json" if isinstance(body, dict) else "content": body})

    def post_lines(self, path, *documents):
        return self.post(path, lines(*documents), {"Content-Type": JSON_LINES})

    def line(self, match_id, kind="ratings"):
        matches = self.get("me/status", type=kind).json()["matches"]
        return next(line for line in matches if line["match"]["match_id"] == match_id)

    def at(self, server):
        return self._replace(http=server.http)


class Server:
    def __init__(self, variables, arena, process, http):
        self.variables, self.arena, self.process, self.http = variables, arena, process, http
        self.url = str(http.base_url)
        self.operator = Caller(None, arena.operator.issue_key(None).secret, http)

    def provider(self, name=None):
        name = name or f"p-{uuid.uuid4().hex[:8]}"
        self.arena.operator.add_participant(name)
        return Caller(name, self.arena.operator.issue_key(name).secret, self.http)

    def match(self, hours_ago=10, suffix="", **more):
        """In a competition of its own, with the default deadline of 96 hours."""
        match_id = f"m-{uuid.uuid4().hex[:8]}{suffix}"
        self.operator.post_lines("records", *football(match_id, hours(-hours_ago), **more)).raise_for_status()
        return match_id

    def move_deadline(self, match_id, due_at):
        self.operator.post("deadlines", {"match_ids": [match_id], "due_at": due_at}).raise_for_status()

    def ends(self):
        return self.arena.log.ends(partitions_of(self.arena.log, *SOURCES[1:]))

    def client(self, caller):
        return Client(self.url, caller.key, patience=0)

    def gv(self, caller, *arguments):
        return run_gv(*arguments, GV_URL=self.url, GV_KEY=caller.key)


@contextmanager
def serving(variables, **more):
    """`gv serve` in a process of its own, which is killed with no warning at the end."""
    command = gv_process("serve", "--port", 0, **variables, **more)
    with subprocess.Popen(**command, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = next(word for line in process.stderr for word in line.split() if word.startswith("http://"))
            with (
                closing(open_arena(variables)) as arena,
                httpx.Client(base_url=url, timeout=90, trust_env=False) as http,
            ):
                yield Server(variables, arena, process, http)
        finally:
            process.kill()
