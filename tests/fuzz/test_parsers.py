import pytest

from tests.fuzz.targets import TARGETS, is_accepted


@pytest.mark.parametrize("name", TARGETS)
def test_damaged_input_gives_a_result_or_a_clear_refusal(name, tmp_path):
    accepted = 0
    for seed in range(TARGETS[name].inputs):
        try:
            accepted += is_accepted(name, seed, tmp_path)
        except Exception as error:
            error.add_note(f"Repeat it: python -m ops.fuzz {name} --first {seed} --inputs 1 --trace")
            raise
    assert accepted, "all of the inputs were refused, so little of the parser was reached"


def test_a_kickoff_at_the_earliest_time_gives_records_that_can_be_read(tmp_path):
    assert is_accepted("sportec", 2176, tmp_path)


def test_a_snapshot_with_a_number_that_json_cannot_hold_is_refused(tmp_path):
    assert not is_accepted("exports", 1443, tmp_path)
