import json

import pytest

from leitai_core.game.release import REFERENCE


@pytest.fixture(scope="session")
def cases(ants):
    """The views of each reference case."""
    found = json.loads(ants.release.files[REFERENCE])["cases"]
    return {case["name"]: [seen["view"] for seen in case["views"]] for case in found}
