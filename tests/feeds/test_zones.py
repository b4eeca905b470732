import pytest

from gv_stream.records.vocabulary import ZONES
from gv_stream.records.zones import zone_indexes


@pytest.mark.parametrize(
    ("along", "across", "zone"),
    [(0, 0, "a1"), (105, 68, "h6"), (52.5, 34, "e4"), (52.4, 33.9, "d3"), (-3, 99, "a6"), (94, 30, "h3")],
)
def test_zones_count_from_the_own_goal_and_the_right_touchline(along, across, zone):
    assert ZONES[zone_indexes([along], [across], 105, 68)[0]] == zone


def test_a_missing_coordinate_is_in_no_zone():
    with pytest.raises(ValueError, match="missing"):
        zone_indexes([float("nan")], [1], 105, 68)
