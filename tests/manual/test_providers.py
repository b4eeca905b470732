"""The providers' examples, against a running arena."""

import base64
import csv
import json
import struct
from itertools import combinations

import polars as pl

from gv_stream import Client
from gv_stream.feeds.element_tables import read_elements
from gv_stream.records.parse import dump_record
from gv_stream.records.receipts import Acknowledgement
from tests.conftest import new_arena, run_gv
from tests.manual.examples import example


def test_a_provider_fills_in_the_template_delivers_it_and_checks_the_receipt(provider, tmp_path):
    assert "ratings for m1001" in example("providers.md", "gv template").run(tmp_path, **provider)
    table = tmp_path / "ratings.csv"
    pl.read_csv(table).with_columns(rating=6.5).write_csv(table)
    assert "on time:" in example("providers.md", "gv submit").run(tmp_path, **provider)
    assert "m1001" in (tmp_path / "receipts.jsonl").read_text()
    assert "signed" in example("providers.md", "gv receipt check").run(tmp_path, **provider)


def test_the_example_of_a_ratings_table_is_delivered(provider, tmp_path):
    example("providers.md", "match_id,player_id,rating").save(tmp_path / "ratings.csv")
    with Client(*provider.values()) as client:
        delivered = client.submit(tmp_path / "ratings.csv")
    assert ([receipt.verdict for receipt in delivered.receipts], delivered.warnings) == (["on_time"], [])


def test_the_python_client_delivers_what_is_owed_and_then_nothing(provider, tmp_path):
    client = example("providers.md", "with Client()")
    assert "m1001 on_time" in client.run(tmp_path, **provider)
    assert client.run(tmp_path, **provider) == ""


def test_curl_delivers_ratings_and_elements(provider, tmp_path):
    example("providers.md", "element_type,situation").save(tmp_path / "elements.csv")
    answers = example("providers.md", "--data-binary").run(tmp_path, **provider)
    ratings, end = json.JSONDecoder().raw_decode(answers)
    receipts = map(Acknowledgement.model_validate, [ratings, *json.loads(answers[end:])["receipts"]])
    assert [(r.type, r.verdict) for r in receipts] == [("ratings", "on_time"), ("elements", "on_time")]


def test_an_element_is_packed_as_the_reference_lays_it_out(tmp_path):
    example("providers.md", "element_type,situation").save(tmp_path / "elements.csv")
    [(_, record)] = read_elements(tmp_path / "elements.csv", "acme", {"m1001": ("h", "a")})
    rows = base64.urlsafe_b64decode(json.loads(dump_record(record))["rows"])
    assert struct.unpack("<BBBHBBBBq", rows) == (0, 0, 2, 47 * 60 + 12, 7 * 6 + 2, 3, 2, 0, 310_000_000)


def test_a_provider_recomputes_its_own_row(served):
    printed = example("providers.md", "me/segments").run(served.folder, **served.provider("oracle"))
    assert "Verified 9 weeks" in printed
    assert "oracle" not in printed.partition("Not checked")[2]
    segments = list(csv.DictReader((served.folder / "segments.csv").read_text("utf-8-sig").splitlines()))
    pairs = sum(
        (a["segment"], a["state"]) == (b["segment"], b["state"]) for a, b in combinations(segments, 2)
    )
    week = json.loads(run_gv("snapshot", "2021-W40", cwd=served.folder).stdout)
    [row] = [row for row in week["player"] if row["participant"] == "oracle"]
    assert row["counts"]["participant"]["pairs"] == pairs > 0


def test_a_delivery_produced_straight_to_kafka_is_accepted(kafka, tmp_path):
    variables = new_arena(tmp_path, kafka)
    key = run_gv("participant", "add", "acme", **variables).stdout.strip()
    assert example("reference.md", "import Producer").run(tmp_path, GV_KEY=key, **variables) == "stored\n"
    assert json.loads(run_gv("refusals", "--json", **variables).stdout) == {"refusals": []}
    exported = run_gv("export", "--participant", "acme", "--out", tmp_path / "a", **variables)
    assert "Wrote 1 deliveries" in exported.stdout
