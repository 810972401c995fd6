import gzip
import io
import os
import tarfile

import pytest

from leitai_core.errors import LeitaiError
from leitai_core.rejection import RejectionError
from leitai_runner.uploads import built_archive
from leitai_runner.uploads.recipe import Recipe
from leitai_runner.uploads.source import write_files

RECIPE = Recipe(["./bot"], "stdio", seat_options={"a": 1})


def test_the_same_files_give_the_same_archive_and_come_back_runnable(tmp_path):
    files = {"bot": b"\x7fELF", "data/naïve.txt": b"x"}
    for name in ("one", "two"):
        write_files(files, tmp_path / name)
    os.utime(tmp_path / "two/bot", (5, 5))
    (tmp_path / "two/bot").chmod(0o4700)
    archive = built_archive.pack(RECIPE, tmp_path / "one")
    assert archive == built_archive.pack(RECIPE, tmp_path / "two")
    assert built_archive.unpack(archive, tmp_path / "out") == RECIPE
    assert {path: (tmp_path / "out" / path).read_bytes() for path in files} == files
    assert (tmp_path / "out/bot").stat().st_mode & 0o7777 == 0o755


@pytest.mark.slow
async def test_a_build_cannot_have_the_hosts_files_read_back(build_with, tmp_path):
    (tmp_path / "private").mkdir()
    (tmp_path / "private/key").write_text("the host's secret")
    archive = await build_with(f"""
        import os
        os.symlink({str(tmp_path / "private")!r}, "folder")
        os.symlink({str(tmp_path / "private/key")!r}, "file")
        os.mkfifo("pipe")
        open(b"not text \\xff", "w").write("made by the build")
    """)
    assert b"made by the build" in gzip.decompress(archive)
    assert b"the host's secret" not in gzip.decompress(archive)
    built_archive.unpack(archive, tmp_path / "out")
    links = {path.name for path in (tmp_path / "out").iterdir() if path.is_symlink()}
    assert links == {"folder", "file"}


@pytest.mark.slow
@pytest.mark.parametrize(
    "source",
    [
        f"open('sparse', 'w').truncate({built_archive.MAX_BYTES + 1})",
        "import os; os.makedirs('a/' * 41)",
        "[open(str(n), 'w').close() for n in range(101)]",
    ],
)
async def test_what_a_build_leaves_is_limited(build_with, monkeypatch, source):
    monkeypatch.setattr(built_archive, "MAX_FILES", 100)
    with pytest.raises(RejectionError, match="BUILD_TOO_LARGE"):
        await build_with(source)


@pytest.mark.parametrize("name", ["files/link/planted", "files/../planted", "files/to-planted"])
def test_nothing_is_unpacked_through_a_link(tmp_path, name):
    write_files({"bot": b""}, tmp_path / "bot")
    (tmp_path / "bot/link").symlink_to(tmp_path)
    (tmp_path / "bot/to-planted").symlink_to(tmp_path / "planted")
    buffer = io.BytesIO(gzip.decompress(built_archive.pack(RECIPE, tmp_path / "bot")))
    with tarfile.open(fileobj=buffer, mode="a") as archive:
        archive.addfile(tarfile.TarInfo(name))
    with pytest.raises(LeitaiError, match="BAD_BUILT_ARCHIVE"):
        built_archive.unpack(gzip.compress(buffer.getvalue()), tmp_path / "out")
    assert not (tmp_path / "planted").exists()
