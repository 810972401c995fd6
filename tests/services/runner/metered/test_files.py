import contextlib

from hypothesis import given
from hypothesis import strategies as st

from leitai_runner.metered.machine.files import CallError, FileSystem

NAMES = st.sampled_from(["a", "b", "é", "a b"])
PATHS = st.lists(NAMES, min_size=1, max_size=3).map(lambda parts: "/".join(["", *parts]) + ".txt")


def listing(node):
    return node.path, node.inode, [listing(child) for child in node.children]


@given(st.lists(PATHS, unique=True).flatmap(lambda it: st.tuples(st.just(it), st.permutations(it))))
def test_the_order_in_which_files_are_given_makes_no_difference(orders):
    one, other = (FileSystem(dict.fromkeys(paths, b"")) for paths in orders)
    assert listing(one.root) == listing(other.root)


@given(st.lists(st.sampled_from(["..", ".", "", "bot", "file", "etc"]), min_size=1))
def test_no_path_leads_anywhere_but_to_the_given_files(parts):
    files = FileSystem({"/bot/file": b""})
    with contextlib.suppress(CallError):
        assert files.find(files.root, "/".join(parts)).path in ("/", "/bot", "/bot/file")
    assert files.find(files.root, "/" * len(parts) + "../bot/./file").path == "/bot/file"
