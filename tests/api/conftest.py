import pytest

from tests.api.helpers import serving
from tests.conftest import new_arena

ROOMY = {"GV_LIMIT_HEAVY_AT_ONCE": 10_000, "GV_LIMIT_REQUESTS_AT_ONCE": 100_000}


@pytest.fixture(scope="package")
def embedded(tmp_path_factory):
    with serving(new_arena(tmp_path_factory.mktemp("embedded")), **ROOMY) as server:
        yield server


@pytest.fixture(scope="package")
def on_kafka(tmp_path_factory, kafka, redis):
    with serving(new_arena(tmp_path_factory.mktemp("kafka"), kafka, redis), **ROOMY) as server:
        yield server


@pytest.fixture(params=["embedded", "on_kafka"])
def server(request):
    return request.getfixturevalue(request.param)
