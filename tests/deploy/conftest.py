import pytest

from tests.support.cluster import control_plane


@pytest.fixture(scope="session")
def cluster():
    with control_plane() as api:
        yield api
