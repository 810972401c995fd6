import gzip
import io
import stat
import tarfile
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leitai_core.archives import read_archive, write_archive
from leitai_core.errors import LeitaiError

LIMITS = 10, 1 << 20


def zipped(*members, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, data in members:
            archive.writestr(name, data)
    return buffer.getvalue()


def tar_of(kind):
    buffer, member = io.BytesIO(), tarfile.TarInfo("a")
    member.type, member.linkname = kind, "../outside"
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        archive.addfile(member)
    return buffer.getvalue()


def zip_link():
    member = zipfile.ZipInfo("a")
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    return zipped((member, "../outside"))


def test_a_zip_as_people_make_it_gives_just_its_files():
    litter = ["My Bot/", "My Bot/.DS_Store", "__MACOSX/My Bot/._a.txt", "My Bot/.git/HEAD"]
    members = [("My Bot/a.txt", "a"), ("My Bot\\sub\\b.txt", "b"), *((it, "") for it in litter)]
    assert read_archive(zipped(*members), *LIMITS) == {"a.txt": b"a", "sub/b.txt": b"b"}


@pytest.mark.parametrize(
    ("archive", "says"),
    [
        *((zipped((it, "")), "leads out") for it in ("../a", "a/../../b", "/a", "..\\a", "C:\\a")),
        *((write_archive({it: b""}), "leads out") for it in ("../a", "/a")),
        *((tar_of(it), "link") for it in (tarfile.SYMTYPE, tarfile.LNKTYPE, tarfile.FIFOTYPE)),
        (zip_link(), "link"),
        (zipped(("a", bytes(2 << 20))), "TOO_LARGE"),
        (write_archive({"a": bytes(2 << 20)}), "TOO_LARGE"),
        (gzip.compress(bytes(50 << 20)), "TOO_LARGE"),
        (zipped(*((str(n), "") for n in range(11))), "TOO_LARGE"),
        (zipped(("a", ""), method=zipfile.ZIP_BZIP2), "unusual"),
        (zipped(("a", ""), ("./a", "")), "twice"),
        (zipped(("a", ""), ("a/b", "")), "both a file and a folder"),
        (zipped(("a\x1b[2J", "")), "not plain text"),
        (b"", "not a whole"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_dangerous_archive_is_refused(archive, says):
    with pytest.raises(LeitaiError, match=says):
        read_archive(archive, *LIMITS)


FILES = {"a": b"first" * 20, "sub/b": b"second"}


@given(st.sampled_from([zipped(*FILES.items()), write_archive(FILES)]), st.data())
def test_a_damaged_archive_is_refused_or_holds_no_damaged_file(archive, data):
    at = data.draw(st.integers(0, len(archive) - 1))
    rest = data.draw(st.sampled_from([b"", archive[at + 1 :]]))
    try:
        files = read_archive(archive[:at] + data.draw(st.binary(max_size=1)) + rest, *LIMITS)
    except LeitaiError:
        return
    assert set(files.values()) <= {*FILES.values(), b""}
