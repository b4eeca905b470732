import json
from datetime import UTC, datetime

import pytest

from gv_stream.arena.envelope import STATED, Envelope, draft_of, enveloped
from gv_stream.arena.gate import Gate
from gv_stream.arena.log import CONTROL, MATCHES, RATINGS, Draft, Message, Partition, partitions_of
from gv_stream.arena.reader import Reader
from gv_stream.arena.registry import Stale
from gv_stream.log.export import own_deliveries
from gv_stream.records.live import Key, Marker
from gv_stream.records.models import Ratings
from gv_stream.records.parse import dump_record
from gv_stream.records.signing import Signer
from gv_stream.records.times import SECOND
from tests.arena.helpers import Bench, small_season, unstamped

PAST, FUTURE = datetime(2020, 1, 1, tzinfo=UTC), datetime(2030, 1, 1, tzinfo=UTC)
FIXTURE = small_season()[0]


def ratings(value=7.0, participant="alpha", **fields):
    return Ratings(participant=participant, match_id="m", ratings={"p": value}, **fields)


def signed(bench, record, delivery_id="1", **envelope):
    return draft_of(record, bench.key_of("alpha"), delivery_id=delivery_id, **envelope)


def by_alpha(bench, value):
    return enveloped(bench.key_of("alpha"), Draft(RATINGS, b"alpha", value), Envelope("1"))


def read(bench):
    reader = Reader(bench.log)
    return list(reader.read_to()), [refusal.code for refusal in reader.refusals]


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path)


BAD = {
    "unsigned": lambda b: signed(b, ratings())._replace(headers=()),
    "unknown_key": lambda b: draft_of(ratings(), Signer(), delivery_id="1"),
    "bad_signature: other content": lambda b: signed(b, ratings())._replace(value=dump_record(ratings(8.0))),
    "bad_signature: other id": lambda b: (d := signed(b, ratings()))._replace(
        headers=(*d.headers, ("gv-id", b"2"))
    ),
    "not_yours: another's name": lambda b: signed(b, ratings(participant="beta")),
    "not_yours: a marker": lambda b: by_alpha(b, dump_record(Marker(close_id="c", week="2021-W30"))),
    "not_yours: football": lambda b: by_alpha(b, dump_record(unstamped(FIXTURE))),
    "wrong_topic: a key of its own": lambda b: by_alpha(
        b, dump_record(Key(public_key="k" * 43, participant="alpha"))
    ),
    "wrong_topic: ratings": lambda b: Draft(MATCHES, b"alpha", dump_record(ratings())),
    "wrong_partition": lambda b: signed(b, ratings())._replace(key=b"beta"),
    "stated_time: in the record": lambda b: signed(b, ratings(received_at=PAST)),
    "stated_time: as an import": lambda b: signed(b, ratings(received_at=PAST), time=STATED),
    "stated_time: as an upload": lambda b: signed(b, ratings(), time="5"),
    "stated_time: by a feed": lambda b: draft_of(FIXTURE, Signer()),
    "stated_time: to come": lambda b: draft_of(ratings(received_at=FUTURE), b.operator.signer(), time=STATED),
    "bad_id": lambda b: signed(b, ratings(), delivery_id=""),
    "malformed: not JSON": lambda b: Draft(CONTROL, b"", b"\xff\xfe"),
    "malformed: NaN": lambda b: by_alpha(b, dump_record(ratings()).replace(b"7.0", b"NaN")),
    "too_large": lambda b: Draft(MATCHES, b"m", b" " * 950_000),
}


@pytest.mark.parametrize("case", BAD)
def test_a_bad_record_is_set_aside_with_its_reason_and_the_next_one_counts(bench, case):
    bench.log.append([BAD[case](bench), signed(bench, ratings(5.0), "next")])
    entries, codes = read(bench)
    assert codes == [case.split(":")[0]]
    assert [entry.record for entry in entries] == [ratings(5.0)]


def test_a_provider_can_sign_with_any_ed25519_library_from_the_documented_format(bench):
    signer = bench.key_of("alpha")
    value = json.dumps(
        {"type": "ratings", "participant": "alpha", "match_id": "m", "ratings": {"p": 7}}
    ).encode()
    headers = {
        "gv-id": "d-1",
        "gv-key": signer.public_key,
        "gv-signature": signer.sign(b"gv1\nd-1\n\n" + value),
    }
    bench.log.append([Draft(RATINGS, b"alpha", value, tuple((k, v.encode()) for k, v in headers.items()))])
    assert read(bench)[0][0][:3] == (ratings(), bench.now, False)


def test_a_forgery_among_many_deliveries_is_refused_though_its_signature_was_good_on_another(bench):
    drafts = [signed(bench, ratings(float(number)), str(number)) for number in range(600)]
    drafts[400] = drafts[399]._replace(value=dump_record(ratings(400.0)))
    bench.log.append(drafts)
    for _ in "checked", "remembered":
        entries, codes = read(bench)
        assert codes == ["bad_signature"]
        assert [entry.record.ratings["p"] for entry in entries] == [*range(400), *range(401, 600)]


def test_an_unknown_field_of_an_event_is_named_once(bench):
    value = b'{"type":"events","match_id":"m","events":[{"id":"e","kind":"void","why":1,"why":2}]}'
    bench.log.append([Draft(MATCHES, b"m", value)])
    assert [refusal.reason for refusal in Reader(bench.log).skim().refusals] == [
        "events.events[0].void.why is not a known field: remove the field or correct its spelling."
    ]


def test_a_retry_never_undoes_a_later_delivery(bench):
    for value, delivery_id in (1.0, "a"), (2.0, "b"), (1.0, "a"), (3.0, "a"):
        bench.wait()
        bench.log.append([signed(bench, ratings(value), delivery_id)])
    entries, codes = read(bench)
    assert ([entry.record.ratings["p"] for entry in entries], codes) == ([1, 2], ["reused_id"])


def test_a_key_is_judged_as_of_the_delivery(bench):
    signer = Signer()
    steps = [
        lambda: None,
        lambda: bench.operator.add_participant("alpha", signer.public_key),
        lambda: bench.operator.revoke([signer.public_key]),
    ]
    for number, step in enumerate(steps):
        bench.wait()
        step()
        bench.log.append([draft_of(ratings(float(number)), signer, delivery_id=str(number))])
    entries, codes = read(bench)
    assert ([entry.record.ratings["p"] for entry in entries], codes) == ([1], ["unknown_key", "revoked_key"])


def test_a_revocation_read_after_a_delivery_that_it_decides_asks_for_a_fresh_start(bench):
    draft = signed(bench, ratings())
    reader = Reader(bench.log).skim()
    bench.operator.revoke([bench.key_of("alpha").public_key])
    bench.log.append([draft])
    reader.skim(reader.position | bench.log.ends(partitions_of(bench.log, RATINGS)))
    with pytest.raises(Stale):
        reader.skim()


def test_time_is_the_running_maximum_of_the_logs_clock(bench):
    start = bench.now
    for number, step in enumerate([10, -7, 9]):
        bench.key_of("alpha")
        bench.wait(step)
        bench.log.append([signed(bench, ratings(), str(number))])
    assert [(entry.received_at - start) // SECOND for entry in read(bench)[0]] == [10, 10, 12]


def test_the_operator_can_time_an_upload_earlier_but_never_later(bench):
    for time in bench.now - 5, bench.now + 5:
        bench.log.append(
            [draft_of(ratings(), bench.operator.signer(), delivery_id=str(time), time=str(time))]
        )
    assert [entry[1:3] for entry in read(bench)[0]] == [(bench.now - 5, False), (bench.now, False)]


def test_a_record_outside_its_keys_partition_is_refused_with_the_right_one():
    draft, partitions = draft_of(unstamped(FIXTURE), Signer()), {MATCHES: 4}
    home = draft.destination(partitions).number
    refusal = Gate(partitions).admit(
        Message(Partition(MATCHES, (home + 1) % 4), 0, 1, draft.key, draft.value)
    )
    assert (refusal.code, refusal.reason[-11:]) == ("wrong_partition", f"partition {home}")


def test_a_delivery_filed_under_anothers_name_is_not_handed_to_that_other(bench):
    bench.key_of("beta")
    bench.log.append([signed(bench, ratings()), signed(bench, ratings(), "2")._replace(key=b"beta")])
    assert [len(list(own_deliveries(bench.log, name))) for name in ("alpha", "beta")] == [1, 0]
