import pytest

from gv_stream import Client, InputError
from gv_stream.records.signing import Signer
from tests.api.helpers import Caller, elements_csv, football, hours, ratings

SECRET_VALUE = 7.654321
OWN = "me", "me/status", "me/template", "me/segments", "me/deliveries", "receipts/secret"


def writes(caller, owner, match_id):
    record = ratings(match_id, type="ratings", participant=owner.name)
    excuse = {"participant": owner.name, "match_ids": [match_id], "until": hours(200), "reason": ""}
    return [
        caller.post("ratings", record),
        caller.post_lines("ratings/stream", record),
        caller.post_lines("ratings/file", record),
        caller.post_lines("records", *football("new", hours(0))),
        caller.post("deadlines", {"match_ids": [match_id], "due_at": hours(200)}),
        caller.post("exceptions", excuse),
    ]


@pytest.mark.parametrize("key", ["", "nonsense", "a stranger's", "revoked"])
def test_a_bad_key_writes_nothing_and_reads_nothing(server, key):
    owner, match_id = server.provider(), server.match()
    owner.post("ratings", ratings(match_id, SECRET_VALUE, id="secret")).raise_for_status()
    if key == "revoked":
        server.arena.operator.revoke([owner.signer.public_key])
    caller = Caller(None, {"revoked": owner.key, "a stranger's": Signer().secret}.get(key, key), server.http)
    before = server.ends()
    answers = [*writes(caller, owner, match_id), caller.post("elements", elements_csv(match_id))]
    answers += [caller.get(path, match_id=match_id) for path in (*OWN, "squads", "actions")]
    assert {answer.status_code for answer in answers} == {401}
    assert not any(caller.key and caller.key in answer.text for answer in answers)
    assert server.ends() == before


def test_another_participants_key_writes_nothing_of_yours_and_reads_none_of_it(server):
    owner, other, match_id = server.provider(), server.provider(), server.match()
    owner.post("ratings", ratings(match_id, SECRET_VALUE, id="secret")).raise_for_status()
    before = server.ends()
    for answer in writes(other, owner, match_id):
        failure = answer.json()["refused"][0] if answer.status_code == 207 else answer.json()
        assert failure["code"] == "not_yours"
    assert server.ends() == before
    assert str(SECRET_VALUE) in owner.get("me/deliveries").text
    for path in (*OWN, "squads", "fixtures"):
        assert str(SECRET_VALUE) not in other.get(path, participant=owner.name).text
    assert other.get("receipts/secret").status_code == 404


def test_the_operators_key_delivers_for_nobody_and_reads_no_rating(embedded):
    owner, match_id = embedded.provider(), embedded.match()
    record = ratings(match_id, type="ratings", participant=owner.name)
    assert embedded.operator.post("ratings", record).status_code == 403
    assert "must come from its provider" in embedded.operator.post_lines("records", record).text
    assert {embedded.operator.get(path).status_code for path in OWN} == {403}


def test_a_key_revoked_during_an_upload_delivers_nothing(embedded):
    provider, match_id = embedded.provider(), embedded.match()
    before = embedded.ends()

    def slowly():
        yield f"match_id,player_id,rating\n{match_id},h1,".encode()
        embedded.arena.operator.revoke([provider.signer.public_key])
        yield b"6\n"

    assert provider.post("ratings/file", slowly()).json()["code"] == "revoked_key"
    assert embedded.ends() == before


def test_a_stated_time_is_refused(server):
    provider, match_id = server.provider(), server.match(hours_ago=100)
    record = ratings(match_id, type="ratings", participant=provider.name, received_at=hours(-90))
    before = server.ends()
    assert provider.post("ratings", record).json()["code"] == "stated_time"
    assert provider.post_lines("ratings/file", record).json()["code"] == "stated_time"
    assert provider.post_lines("ratings/stream", record).json()["refused"][0]["code"] == "stated_time"
    fixture = football("new", hours(0))[0] | {"received_at": hours(-1)}
    assert "received_at is stated" in server.operator.post("records", fixture).text
    assert server.ends() == before


def test_the_client_sends_no_key_in_the_clear_beyond_this_machine(monkeypatch):
    monkeypatch.delenv("GV_ALLOW_HTTP", raising=False)
    with pytest.raises(InputError, match="would show your key"):
        Client("http://arena.invalid", Signer().secret)
