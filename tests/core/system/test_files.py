import threading

import pytest

from leitai_core.archives import write_files
from leitai_core.errors import LeitaiError
from leitai_core.files import PRIVATE, write_atomic, write_once
from leitai_core.system.files import check_windows_paths, try_lock
from leitai_core.system.permissions import has_trusted_owner, is_private, make_private_folder


@pytest.mark.parametrize(
    "paths",
    ["C:evil", "a/D:/evil", "a.py:stream", "a/.. /b", "a.", "src/Aux.c", "nul/a", "a.py|A.py"],
)
def test_a_path_that_windows_would_store_elsewhere_is_refused(paths):
    with pytest.raises(LeitaiError, match="Rename"):
        check_windows_paths(paths.split("|"))


def test_ordinary_paths_are_not():
    check_windows_paths([".gitignore", "console.py", "my bot/a.b.c", "null/com10", "蚁.py"])


@pytest.mark.windows
def test_nothing_of_an_archive_with_such_a_path_is_written(tmp_path):
    with pytest.raises(LeitaiError, match="BAD_FILE_NAME"):
        write_files({"a": b"", "a:stream": b""}, tmp_path)
    assert not list(tmp_path.iterdir())


def test_a_lock_excludes_others_until_its_file_is_closed_and_hides_nothing(tmp_path):
    with (tmp_path / "log").open("a+b", buffering=0) as second:
        with (tmp_path / "log").open("a+b", buffering=0) as first:
            assert (try_lock(first), try_lock(second)) == (True, False)
            first.write(b"line")
            assert (tmp_path / "log").read_bytes() == b"line"
        assert try_lock(second)


def test_a_file_is_replaced_even_if_it_is_being_read(tmp_path):
    write_atomic(tmp_path / "file", b"old")
    reader = threading.Timer(0.1, (tmp_path / "file").open("rb").close)
    reader.start()
    write_atomic(tmp_path / "file", b"new")
    reader.join()
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"new"]


def test_secrets_are_private_wherever_they_are_kept(tmp_path):
    make_private_folder(tmp_path / "home")
    assert write_once(tmp_path / "key", b"first", PRIVATE)
    assert not write_once(tmp_path / "key", b"second", PRIVATE)
    assert (tmp_path / "key").read_bytes() == b"first"
    assert all(is_private(it) and has_trusted_owner(it) for it in tmp_path.iterdir())


@pytest.mark.unix
def test_a_file_that_the_group_may_read_is_not_private(tmp_path):
    write_atomic(tmp_path / "key", b"", PRIVATE)
    assert (tmp_path / "key").stat().st_mode & 0o777 == 0o600
    (tmp_path / "key").chmod(0o640)
    assert not is_private(tmp_path / "key")


@pytest.mark.windows
def test_a_folder_that_everyone_may_read_is_not_private(tmp_path):
    import win32security as security

    make_private_folder(tmp_path / "home")
    rules = "D:(A;;FA;;;OW)(A;;FR;;;WD)"
    shared = security.ConvertStringSecurityDescriptorToSecurityDescriptor(rules, 1)
    security.SetFileSecurity(str(tmp_path / "home"), security.DACL_SECURITY_INFORMATION, shared)
    assert not is_private(tmp_path / "home")
