import functools
import os
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from leitai_core.archives import write_archive
from leitai_core.digests import digest_of
from leitai_core.errors import LeitaiError
from leitai_core.local.catalogue import find_game
from tests.support import releases


@pytest.fixture
def offer(leitai):
    """Serves an archive, and names it in games.toml as Windows would save that."""
    leitai.variables |= {"LEITAI_HOME": str(leitai.folder / "home"), "no_proxy": "*"}
    handler = functools.partial(SimpleHTTPRequestHandler, directory=leitai.folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()

        def offer(files, digest=None):
            (leitai.folder / "g.tar.gz").write_bytes(data := write_archive(files))
            url = f"http://127.0.0.1:{server.server_port}/g.tar.gz"
            pin = (digest or digest_of(data)).removeprefix("sha256:").upper()
            text = f'[games.Echo]\r\nurl = "{url}"\r\n\r\nsha256 = "{pin}"\r\n'
            (leitai.folder / "games.toml").write_bytes(text.encode("utf-8-sig"))

        yield offer
        server.shutdown()


def test_a_pinned_archive_is_fetched_once_and_only_for_its_own_game(leitai, offer):
    offer(releases.files())
    assert leitai("boards", "ants").stderr == ""
    assert "Fetching" in leitai("boards", "echo").stderr
    (leitai.folder / "g.tar.gz").unlink()
    assert "echo" in [each["game"] for each in leitai.json("games")]


def test_an_archive_that_is_not_as_pinned_or_not_safe_writes_nothing(leitai, offer):
    offer(releases.files(), digest_of(b"another"))
    assert "DIGEST_MISMATCH" in leitai("boards", "echo", code=2).stderr
    offer(releases.files() | {"../../escaped": b""})
    assert "BAD_ARCHIVE" in leitai("boards", "echo", code=2).stderr
    assert "BAD_ARCHIVE" in leitai("cartridge", "sign", "g.tar.gz", code=2).stderr
    (leitai.folder / "g.tar.gz").unlink()
    assert "CANNOT_FETCH" in leitai("boards", "echo", code=2).stderr
    assert [path.name for path in leitai.folder.rglob("*") if path.is_file()] == ["games.toml"]


def test_a_url_needs_its_digest(leitai):
    leitai.write("games.toml", '[games.echo]\nurl = "http://127.0.0.1:1/g.tar.gz"')
    assert "`sha256`" in leitai("games", code=2).stderr


@pytest.fixture
def above(tmp_path, monkeypatch):
    """A games.toml, two folders above the working one."""
    releases.write(tmp_path / "echo", releases.files())
    (tmp_path / "bots/mine").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "bots/mine")
    (tmp_path / "games.toml").write_text("[games.echo]\npath = 'echo'\nreleased = 'bots'")
    return tmp_path / "games.toml"


def test_it_is_found_from_below_and_its_paths_are_relative_to_it(above):
    game = find_game("echo")
    assert (game.folder, game.released) == (above.with_name("echo"), above.with_name("bots"))


@pytest.mark.unix
def test_another_users_is_read_only_in_its_own_folder(above, monkeypatch):
    if os.geteuid() == 0:
        os.chown(above, 12345, -1)
    else:
        monkeypatch.setattr(os, "geteuid", lambda: os.getuid() + 1)
    with pytest.raises(LeitaiError, match="is another user's"):
        find_game("echo")
    assert find_game("ants")
    monkeypatch.chdir(above.parent)
    assert find_game("echo")
