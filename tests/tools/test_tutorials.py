import pytest

from tools.tutorials import with_tutorials

PAGE = "## Tutorials\n\n<!-- tutorials -->\n{}\n## Endings\n\nMate.\n\n## The view\n"


@pytest.mark.parametrize("before", ["", "an old list\n", "an old\n\nlist\n"])
def test_only_the_list_is_replaced(before):
    assert with_tutorials(PAGE.format(before), r"new \1") == PAGE.format("new \\1\n")
