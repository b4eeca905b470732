import json
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from kafka import KafkaAdminClient
from kafka.admin import ConfigResource, ConfigResourceType

import gv_stream
from gv_stream.arena.audit import audit
from gv_stream.arena.closer import close_weeks
from gv_stream.arena.envelope import STATED, draft_of
from gv_stream.arena.log import RATINGS, Draft
from gv_stream.arena.reader import Reader
from gv_stream.arena.snapshots import Shelf
from gv_stream.records.problems import Unavailable
from gv_stream.records.times import Week
from gv_stream.wiring import now
from tests.arena.cluster import Cluster
from tests.arena.helpers import QUICK, figures, small_season, use_quick_settings
from tests.conftest import eventually, gv_process, new_arena, open_arena, run_gv
from tests.expected import assert_as_expected, expected_weeks

END = "2022-W20"


def documents(arena):
    return [figures(snapshot.document) for snapshot in Shelf(arena.log).in_order]


def test_an_untidy_season_through_two_workers_ends_as_expected_live_frozen_and_embedded(
    data, kafka, redis, tmp_path
):
    expected, embedded = expected_weeks(data, "untidy"), new_arena(tmp_path / "embedded")
    with closing(Cluster(new_arena(tmp_path / "full", kafka, redis))) as cluster:
        cluster.add_workers(2)
        cluster.wait_until_shared_out()
        for variables in cluster.variables, embedded:
            assert run_gv("load", data / "untidy.jsonl", **variables).returncode == 0
            assert run_gv("close", expected[-1]["week"], **variables).returncode == 0

        eventually(lambda: assert_as_expected(cluster.board().model_dump(), expected[-1], intervals=False))
        shelf = Shelf(cluster.arena.log)
        for week in expected:
            # The last is a week after the season's last record, with which its chain ends.
            assert_as_expected(
                shelf.find(min(Week.parse(week["week"]), shelf.in_order[-1].week)).document, week
            )
        assert documents(cluster.arena) == documents(open_arena(embedded))
        assert run_gv("verify", NUMBA_NUM_THREADS=1, **cluster.variables).returncode == 0


def test_all_three_boards_are_live_in_redis_and_workers_agree_with_the_closer(kafka, redis, tmp_path):
    records = small_season(actions=True)
    with closing(Cluster(new_arena(tmp_path, kafka, redis))) as cluster:
        use_quick_settings(cluster.arena.operator)
        cluster.arena.operator.load(records)  # before any worker runs, so they catch up in bulk
        cluster.add_workers(2)
        cluster.wait_until_shared_out()

        def same_board():
            live = cluster.board()
            expected = gv_stream.rehearse(records, week=live.week, settings=QUICK)
            for part in "player", "coach", "element", "disagreement":
                assert getattr(live, part) == getattr(expected, part) != []

        eventually(same_board)
        assert cluster.arena.view.read("windows:ratings-0") or cluster.arena.view.read("windows:ratings-1")
        close_weeks(cluster.arena.operator, Week.parse("2021-W33"), now(), 0)

        def both_reported():
            reports = [
                json.loads(cell)
                for n in range(4)
                for cell in cluster.arena.view.read(f"reports:ratings-{n}").values()
            ]
            assert [report["differing"] for report in reports] == [[], []]
            assert sum(len(report["counts"]["2021/22"]) for report in reports) == 4

        eventually(both_reported)
        assert json.loads(run_gv("board", "--json", **cluster.variables).stdout)["matches"] == 72


@pytest.fixture
def loaded(kafka, tmp_path):
    variables = new_arena(tmp_path, kafka)
    with closing(open_arena(variables)) as arena:
        use_quick_settings(arena.operator)
        arena.operator.load(small_season(rounds=30))
        yield variables, arena


def assert_each_week_once(arena):
    chain = Shelf(arena.log).in_order
    assert audit(arena.log, chain).weeks == len({snapshot.week for snapshot in chain}) == 26
    assert chain[-1].board == gv_stream.rehearse(small_season(rounds=30), settings=QUICK)
    return chain


def test_two_closers_at_once_publish_each_week_once(loaded):
    variables, arena = loaded
    closers = [
        subprocess.Popen(**gv_process("close", END, **variables), stdout=subprocess.PIPE, text=True)
        for _ in range(2)
    ]
    claimed = [line.split("\t")[2] for closer in closers for line in closer.communicate()[0].splitlines()]
    assert [closer.returncode for closer in closers] == [0, 0]
    assert sorted(claimed) == sorted(snapshot.hash for snapshot in assert_each_week_once(arena))


def test_a_closer_killed_half_way_leaves_the_rest_to_the_next(loaded):
    variables, arena = loaded
    shelf = Shelf(arena.log)
    with subprocess.Popen(**gv_process("close", END, **variables)) as closer:
        while not shelf.refresh():
            assert closer.poll() is None
        closer.kill()
    assert 0 < len(Shelf(arena.log).in_order) < 26
    assert run_gv("close", END, **variables).returncode == 0
    assert_each_week_once(arena)


def test_a_record_in_flight_while_a_week_closes_counts_in_that_week_or_from_the_next(kafka, tmp_path):
    records, week = small_season(), Week.parse("2021-W43")
    with closing(open_arena(new_arena(tmp_path, kafka))) as arena:
        use_quick_settings(arena.operator)
        signer, stored = arena.operator.signer(), []

        def send():
            for start in range(0, len(records), 10):
                stored.extend(
                    arena.log.append([draft_of(r, signer, time=STATED) for r in records[start : start + 10]])
                )
                time.sleep(0.01)

        with ThreadPoolExecutor(1) as sender:
            sending = sender.submit(send)
            while len(stored) < len(records) // 2 and not sending.done():
                time.sleep(0.01)
            frozen = close_weeks(arena.operator, Week.parse("2021-W35"), now(), 0)[-1]
            sending.result()
        ahead = [r for r, m in zip(records, stored, strict=True) if m.offset < frozen.position[m.partition]]
        assert len(records) // 2 <= len(ahead) < len(records)
        assert frozen.board == gv_stream.rehearse(ahead, week="2021-W35", settings=QUICK)
        last = close_weeks(arena.operator, week, now(), 0)[-1]
        assert last.board == gv_stream.rehearse(records, week=last.week.label, settings=QUICK)
        assert audit(arena.log, Shelf(arena.log).in_order).weeks > 4
        assert not Reader(arena.log).skim().refusals


def alter_ratings_topic(variables, setting):
    topic = ConfigResource(ConfigResourceType.TOPIC, f"{variables['GV_PREFIX']}.ratings.v1", setting)
    with KafkaAdminClient(bootstrap_servers=variables["GV_KAFKA"]) as admin:
        admin.alter_configs([topic])


def test_a_write_that_the_broker_did_not_time_is_not_acknowledged(kafka, tmp_path):
    variables, drafts = new_arena(tmp_path, kafka), [Draft(RATINGS, b"k", b"")]
    with closing(open_arena(variables)) as arena:
        assert arena.log.append(drafts)
        alter_ratings_topic(variables, {"message.timestamp.type": "CreateTime"})
        with pytest.raises(Unavailable, match="did not give the time"):
            for _ in range(1_000):  # until the broker has taken the change in
                arena.log.append(drafts)


@pytest.mark.parametrize(
    "setting",
    [{"retention.ms": "604800000"}, {"cleanup.policy": "compact"}, {"message.timestamp.type": "CreateTime"}],
)
def test_the_arena_refuses_a_topic_that_could_lose_or_mistime_a_record_until_it_is_put_right(
    kafka, tmp_path, setting
):
    variables = new_arena(tmp_path, kafka)
    alter_ratings_topic(variables, setting)

    def refused():
        done = run_gv("refusals", **variables)
        assert (done.returncode, next(iter(setting)) in done.stderr, "run gv topics" in done.stderr) == (
            1,
            True,
            True,
        )

    eventually(refused)
    assert run_gv("topics", **variables).stdout.startswith(f"set {next(iter(setting))} on ")
    open_arena(variables).log.close()


def test_a_worker_does_not_start_without_its_topics(kafka, redis):
    done = run_gv("worker", GV_KAFKA=kafka.address, GV_REDIS=redis.address, GV_PREFIX="none")
    assert (done.returncode, "none.matches.v1: does not exist" in done.stderr) == (1, True)
