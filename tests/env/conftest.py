import pytest

from tests.support.episodes import in_waves


@pytest.fixture
def waves():
    with in_waves():
        yield


@pytest.fixture(params=["living", "waves"])
def either_path(request):
    if request.param == "waves":
        request.getfixturevalue("waves")
