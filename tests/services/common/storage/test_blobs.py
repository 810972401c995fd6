import dataclasses
import os

import pytest

from leitai_common.storage.location import Storage
from leitai_core.errors import Blame, LeitaiError
from tests.support.storage import LOOPBACK, PASSWORD, Relay


def test_blobs_are_put_listed_replaced_and_deleted(storage):
    blobs = storage.open_blobs("ladder")
    files = {"empty": b"", "a/b/c.json.gz": os.urandom(6 << 20), "a/sha256:0@+=": b"1"}
    for path, data in files.items():
        blobs.put(path, b"old")
        blobs.put(path, data)
    assert {path: blobs.get(path) for path in blobs.paths()} == files
    blobs.delete([])
    blobs.delete(["never/there", "a/b/c.json.gz", "empty"])
    assert list(blobs.paths()) == ["a/sha256:0@+="]
    with pytest.raises(FileNotFoundError):
        blobs.get("empty")


@pytest.mark.parametrize("path", ["../up", "/root", "a/../../up", "a//b", "", "a\0", "a\n"])
def test_a_path_cannot_lead_out(tmp_path, path):
    with pytest.raises(ValueError, match="not a blob's path"):
        Storage(tmp_path / "data").open_blobs("ladder").put(path, b"")


def test_a_new_folder_is_private(tmp_path):
    Storage(tmp_path / "data").open_blobs("ladder")
    assert (tmp_path / "data").stat().st_mode & 0o777 == 0o700


def test_services_share_a_bucket_without_meeting(hosted_storage):
    hosted_storage.open_blobs("ladder2").put("a", b"")
    assert list(hosted_storage.open_blobs("ladder").paths()) == []


def test_an_outage_is_named_and_then_forgotten(hosted_storage, monkeypatch):
    with Relay(int(os.environ["AWS_ENDPOINT_URL"].rpartition(":")[2])) as relay:
        monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://{LOOPBACK}:{relay.port}")
        blobs = hosted_storage.open_blobs("ladder")
        blobs.put("a", b"1")
        with relay.outage():
            for attempt in (
                lambda: blobs.get("a"),
                lambda: blobs.put("a", b"2"),
                lambda: blobs.delete(["a"]),
                lambda: list(blobs.paths()),
            ):
                with pytest.raises(LeitaiError, match="BUCKET_UNREACHABLE") as raised:
                    attempt()
                assert raised.value.blame is Blame.UNREACHABLE
        assert blobs.get("a") == b"1"


@pytest.mark.parametrize(
    ("url", "code"),
    [
        ("s3://no-such-bucket/x", "BUCKET_MISSING"),
        (f"s3://key:{PASSWORD}@bucket", "BAD_BLOBS_URL"),
        ("s3://leitai/../x", "BAD_BLOBS_URL"),
        ("a/folder", "BAD_BLOBS_URL"),
    ],
)
def test_a_wrong_url_is_explained_at_once(hosted_storage, url, code):
    with pytest.raises(LeitaiError, match=code) as raised:
        dataclasses.replace(hosted_storage, blobs_url=url).open_blobs("ladder")
    assert PASSWORD not in str(raised.value)


def test_a_wrong_key_is_explained_at_once(hosted_storage, monkeypatch):
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "wrong")
    with pytest.raises(LeitaiError, match=r"AWS_SECRET_ACCESS_KEY.*BUCKET_REFUSED"):
        hosted_storage.open_blobs("ladder")
