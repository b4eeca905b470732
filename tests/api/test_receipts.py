import hashlib
import json
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

from gv_stream.arena.envelope import digest_of, draft_of
from gv_stream.arena.fold import Fold
from gv_stream.arena.log import Partition
from gv_stream.arena.reader import Reader
from gv_stream.records.models import Ratings
from gv_stream.records.receipts import Acknowledgement
from gv_stream.records.times import NEVER
from tests.api.helpers import elements_csv, hours, lines, ratings, serving
from tests.conftest import run_gv


def counted_by_the_fold(server, provider, match_id):
    fold = Fold(as_of=NEVER)
    fold.extend(Reader(server.arena.log).read_to())
    counted = fold.ledger.standing("ratings", provider.name, match_id).counted
    return counted and counted.record.ratings["h1"]


def fates(provider, match_id):
    return [delivery["fate"] for delivery in provider.line(match_id)["deliveries"]]


def test_a_receipt_attests_what_the_log_holds(server):
    provider, match_id = server.provider(), server.match()
    answer = provider.post("ratings", ratings(match_id))
    receipt = Acknowledgement(**answer.json())
    topic, number, offset = receipt.position.replace("@", "-").split("-")
    (message,) = server.arena.log.read(Partition(topic, int(number)), int(offset), int(offset) + 1)
    assert (answer.status_code, receipt.verdict) == (201, "on_time")
    assert receipt.digest == hashlib.sha256(message.value).hexdigest()
    assert receipt.sealed == digest_of(message).hex()
    assert receipt.is_signed_by(provider.get("arena-keys").json()["signing"])
    assert provider.key.encode() not in message.value + repr(message.headers).encode()


def test_a_retry_gets_the_first_receipt_even_after_the_deadline(server):
    provider, match_id = server.provider(), server.match()
    bodies = ratings(match_id, 1, id="mine"), ratings(match_id, 2)
    firsts = [provider.post("ratings", body).json() for body in bodies]
    server.move_deadline(match_id, hours(0))
    before = server.ends()
    retries = [provider.post("ratings", body) for body in bodies]
    assert [(retry.status_code, retry.json()) for retry in retries] == [(200, first) for first in firsts]
    assert server.ends() == before
    assert counted_by_the_fold(server, provider, match_id) == 2
    assert provider.post("ratings", ratings(match_id, 3)).json()["verdict"] == "late"
    assert fates(provider, match_id) == ["replaced", "counts", "late"]
    assert provider.line(match_id)["state"] == "counted"


def test_going_back_to_earlier_ratings_is_no_retry_even_within_one_stream(server):
    provider, match_id = server.provider(), server.match()
    answer = provider.post_lines(
        "ratings/stream", *(ratings(match_id, value) for value in (1, 2, 1, 1))
    ).json()
    assert answer["repeats"] == 1
    assert fates(provider, match_id) == ["replaced", "replaced", "counts"]
    assert counted_by_the_fold(server, provider, match_id) == 1


def test_an_id_with_other_content_is_refused(server):
    provider, match_id = server.provider(), server.match()
    provider.post("ratings", ratings(match_id, 1), {"Idempotency-Key": "a/b"})
    answer = provider.post("ratings", ratings(match_id, 2, id="a/b"))
    assert (answer.status_code, answer.json()["code"]) == (409, "reused_id")
    assert provider.get("receipts/a/b").json()["match_id"] == match_id
    assert counted_by_the_fold(server, provider, match_id) == 1


def test_a_receipt_keeps_its_verdict_while_status_follows_an_exception(server):
    provider, match_id = server.provider(), server.match(hours_ago=100)
    late = provider.post("ratings", ratings(match_id, 1, id="first")).json()
    assert (late["verdict"], provider.line(match_id)["state"]) == ("late", "late")
    terms = {"participant": provider.name, "match_ids": [match_id], "until": hours(1), "reason": "outage"}
    server.operator.post("exceptions", terms).raise_for_status()
    assert provider.get("receipts/first").json() | {"warnings": []} == late
    assert fates(provider, match_id) == ["counts"]
    excused = provider.post("ratings", ratings(match_id, 2)).json()
    assert excused["verdict"] == "by_exception"
    assert datetime.fromisoformat(excused["due_at"]) == datetime.fromisoformat(terms["until"])


def test_an_exception_does_not_excuse_a_correction_of_what_was_on_time(server):
    provider, match_id = server.provider(), server.match()
    provider.post("ratings", ratings(match_id, 1))
    server.move_deadline(match_id, hours(0))
    terms = {"participant": provider.name, "match_ids": [match_id], "until": hours(1), "reason": "outage"}
    server.operator.post("exceptions", terms).raise_for_status()
    assert provider.post("ratings", ratings(match_id, 2)).json()["verdict"] == "late"
    assert counted_by_the_fold(server, provider, match_id) == 1


def test_a_second_server_agrees_and_a_killed_one_loses_nothing(server):
    provider, match_id = server.provider(), server.match()
    early = provider.post("ratings", ratings(match_id, 0)).json()
    with serving(server.variables) as second, ThreadPoolExecutor(8) as threads:
        assert provider.at(second).post("ratings", ratings(match_id, 0)).json() == early
        callers = [provider, provider.at(second)] * 8
        raced = list(threads.map(lambda c: c.post("ratings", ratings(match_id, 1, id="x")).json(), callers))
        last = provider.at(second).post("ratings", ratings(match_id, 2, id="last")).json()
    assert all(receipt == raced[0] for receipt in raced)
    assert provider.get("receipts/last").json() | {"warnings": []} == last
    assert fates(provider, match_id) == ["replaced", "replaced", "counts"]


def test_a_delivery_made_straight_to_the_log_has_a_receipt_or_a_reason(server):
    provider, match_id = server.provider(), server.match()
    good = Ratings(participant=provider.name, match_id=match_id, ratings={"h1": 1})
    stated = good.model_copy(update={"received_at": datetime.now(UTC)})
    server.arena.log.append(
        [
            draft_of(good, provider.signer, delivery_id="good"),
            draft_of(stated, provider.signer, delivery_id="bad"),
        ]
    )
    assert provider.get("receipts/good").json()["verdict"] == "on_time"
    assert "was refused: the arena sets received_at" in provider.get("receipts/bad").json()["message"]
    assert [(r["code"], r["id"]) for r in provider.get("me/status").json()["refusals"]] == [
        ("stated_time", "bad")
    ]


def test_a_stream_delivers_its_good_lines_and_names_the_others(server):
    provider, match_id = server.provider(), server.match()
    answer = provider.post("ratings/stream", "{\n\n" + lines(ratings("nowhere"), ratings(match_id)))
    assert answer.status_code == 207
    assert [failure["problems"][0]["place"] for failure in answer.json()["refused"]] == ["line 1", "line 3"]
    assert [receipt["match_id"] for receipt in answer.json()["receipts"]] == [match_id]
    assert [r["code"] for r in provider.get("me/status").json()["refusals"]] == ["invalid", "unknown_match"]


def test_every_match_of_an_upload_takes_the_time_that_it_ended(server):
    provider, matches = server.provider(), [server.match(), server.match(), server.match()]
    table = elements_csv(*matches).encode()

    def slowly():
        yield table[:20]
        server.move_deadline(matches[0], hours(0))
        yield table[20:]

    receipts = provider.post("elements", slowly()).json()["receipts"]
    assert [receipt["verdict"] for receipt in receipts] == ["late", "on_time", "on_time"]
    assert len({receipt["received_at"] for receipt in receipts}) == 1
    assert provider.line(matches[1], "elements")["state"] == "delivered"


def test_an_upload_with_one_fault_writes_nothing(embedded):
    provider, first, second = embedded.provider(), embedded.match(), embedded.match()

    def upload(*values):
        records = [ratings(m, v, type="ratings", participant=provider.name) for m, v in values]
        headers = {"Content-Type": "application/x-ndjson", "Idempotency-Key": "week-1"}
        return provider.post("ratings/file", lines(*records), headers)

    assert upload((second, 1)).json()["receipts"][0]["id"] == f"week-1:{second}"
    before = embedded.ends()
    assert upload((first, 1), (second, 2)).json()["code"] == "reused_id"
    assert "is at record 1 too" in upload((first, 1), (first, 2)).json()["message"]
    misspelt = provider.post("elements", elements_csv(first, second).replace("c3/pass", "c3/pas", 1))
    assert "upload:2: situation" in misspelt.json()["message"]
    assert embedded.ends() == before


def test_receipts_are_checked_offline_and_any_change_is_found(embedded, tmp_path):
    provider, match_id = embedded.provider(), embedded.match(hours_ago=100)
    receipt = provider.post("ratings", ratings(match_id)).json()
    keys, kept = tmp_path / "keys", tmp_path / "receipt.json"
    keys.write_text(embedded.gv(provider, "receipt", "keys").stdout)
    kept.write_text(json.dumps(receipt, indent=2))
    assert "Good" in run_gv("receipt", "check", kept, "--keys", keys).stdout
    facts = {name: value for name, value in receipt.items() if name not in ("signature", "warnings")}
    forged = Acknowledgement.issue(provider.signer, **facts | {"verdict": "on_time"})
    kept.write_text(lines(receipt | {"verdict": "on_time"}, forged.model_dump()))
    checked = run_gv("receipt", "check", kept, "--keys", keys)
    assert checked.returncode == 1
    assert "receipt 1: it was altered" in checked.stderr and "receipt 2: it names the key" in checked.stderr
