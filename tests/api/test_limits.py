import gzip
import io
import json
import socket
import zipfile
from pathlib import Path

import polars as pl
import pytest

from gv_stream import Client, Unavailable
from tests.api.helpers import elements_csv, hours, ratings, serving
from tests.conftest import eventually, new_arena

MB = 2**20
GZIP = {"Content-Encoding": "gzip"}


def peak_megabytes(server):
    status = Path(f"/proc/{server.process.pid}/status")
    if not status.exists():
        pytest.skip("a process's peak memory is read from /proc")
    return int(status.read_text().split("VmHWM:")[1].split()[0]) / 1024


def packed_zeros(megabytes):
    packed = io.BytesIO()
    with gzip.open(packed, "wb", compresslevel=1) as file:
        file.writelines(b"0" * MB for _ in range(megabytes))
    return packed.getvalue()


def raw_answer(server, provider, path, length):
    """To a request of which only the head is ever sent."""
    head = f"POST /api/v1/{path} HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer {provider.key}\r\n"
    with socket.create_connection(("127.0.0.1", server.http.base_url.port), timeout=60) as connection:
        connection.sendall(f"{head}Content-Length: {length}\r\n\r\n".encode())
        return connection.recv(12)


@pytest.mark.parametrize("path", ["ratings", "ratings/stream", "ratings/file", "elements"])
def test_a_body_that_declares_too_much_is_refused_unread(embedded, path):
    assert raw_answer(embedded, embedded.provider(), path, 10**12) == b"HTTP/1.1 413"


def test_what_unpacks_to_too_much_is_refused_in_bounded_memory(embedded):
    provider, match_id, bomb = embedded.provider(), embedded.match(), packed_zeros(300)
    workbook, parquet = io.BytesIO(), io.BytesIO()
    with zipfile.ZipFile(workbook, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", b"0" * 20 * MB)
    rows = pl.repeat(1.0, 5_000_000).alias("rating")
    pl.select(rows, match_id=pl.lit(match_id), player_id=pl.lit("h1" * 60)).write_parquet(parquet)
    before, peak = embedded.ends(), peak_megabytes(embedded)
    for path in "ratings", "ratings/stream", "ratings/file", "elements":
        assert provider.post(path, bomb, GZIP).json()["code"] == "too_large"
    assert provider.post("ratings", iter([b" " * MB] * 5)).status_code == 413
    for file in bomb, workbook.getvalue():
        assert provider.post("ratings/file", file).status_code == 413
    assert len(parquet.getvalue()) < MB
    assert "once unpacked" in provider.post("ratings/file", parquet.getvalue()).text
    assert peak_megabytes(embedded) < peak + 50
    assert embedded.ends() == before
    assert provider.post("ratings", gzip.compress(json.dumps(ratings(match_id)).encode()), GZIP).is_success


def test_a_stream_of_rubbish_is_given_up_early(embedded):
    answer = embedded.provider().post("ratings/stream", "x\n" * 5_000)
    assert "reading stopped after line 200" in answer.json()["problems"][0]["cause"]


@pytest.mark.parametrize("nested", ["[" * 50_000, '{"match_id":"m","ratings":' + '{"a":' * 20_000])
def test_deep_nesting_is_refused(embedded, nested):
    assert "recursion limit" in embedded.provider().post("ratings", nested).json()["message"]
    assert "recursion limit" in embedded.operator.post("records", nested).json()["message"]


def test_the_limits_of_rate_patience_and_a_tables_memory(tmp_path):
    limits = {"REQUESTS_AT_ONCE": 20, "REQUESTS_PER_SECOND": 0.001, "SILENCE_SECONDS": 0.2}
    limits = {f"GV_LIMIT_{name}": value for name, value in (limits | {"TABLE_MEMORY_BYTES": MB}).items()}
    with serving(new_arena(tmp_path), **limits) as server:
        eager, calm, match_id = server.provider(), server.provider(), server.match()
        answers = [eager.post("ratings", ratings(match_id, value)) for value in range(30)]
        assert answers[0].is_success
        assert (answers[-1].status_code, answers[-1].headers["Retry-After"]) == (429, "1")
        assert calm.post("ratings", ratings(match_id)).is_success
        assert raw_answer(server, calm, "elements", 100) == b"HTTP/1.1 408"
        assert "could not be read in 1 MB" in calm.post("elements", elements_csv(match_id)).text


def test_with_kafka_down_the_api_says_try_again_and_issues_no_receipt(tmp_path, kafka, redis):
    with serving(new_arena(tmp_path, kafka, redis), GV_KAFKA_TIMEOUT_SECONDS=2) as server:
        provider, match_id = server.provider(), server.match()
        provider.post("ratings", ratings(match_id, 1)).raise_for_status()
        kafka.stop()
        try:
            answers = [
                provider.post("ratings", ratings(match_id, 2, id="during")),
                provider.post_lines("ratings/stream", ratings(match_id, 2)),
                provider.post("elements", elements_csv(match_id)),
                server.operator.post("deadlines", {"match_ids": [match_id], "due_at": hours(5)}),
                server.http.get("/health"),
            ]
            with pytest.raises(Unavailable, match="try again"):
                Client(server.url, provider.key, patience=1).status()
        finally:
            kafka.start()
        for answer in answers:
            assert (answer.status_code, answer.json()["code"]) == (503, "try_again")
            assert "signature" not in answer.text and kafka.address not in answer.text
        eventually(lambda: provider.post("ratings", ratings(match_id, 2, id="during")).is_success)
        assert [d["fate"] for d in provider.line(match_id)["deliveries"]] == ["replaced", "counts"]
