import dataclasses
import http.client
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from leitai_common.storage.location import Storage
from leitai_core.errors import Blame, LeitaiError
from tests.support.storage import BUCKET, LOOPBACK, PASSWORD, Relay


class LesserS3(BaseHTTPRequestHandler):
    """A proxy to a real S3 server, which lacks what Google's and Alibaba's stores lack."""

    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.server.refusal:
            return self.refuse(*self.server.refusal)
        if self.command == "POST":
            return self.refuse(400, "NotImplemented", "Deleting many objects is not implemented.")
        # Unlike Amazon's, Google's reports the deletion of a missing object as an error.
        if self.command == "DELETE" and self.path not in self.server.stored:
            return self.refuse(404, "NoSuchKey", "No such object.")
        if self.command == "PUT":
            self.server.stored.add(self.path)
        upstream = http.client.HTTPConnection(self.server.upstream)
        upstream.request(self.command, self.path, body, self.headers)
        with upstream.getresponse() as response:
            self.reply(response.status, response.read(), response.getheaders())
        return upstream.close()

    do_GET = do_PUT = do_POST = do_DELETE = answer  # noqa: N815

    def refuse(self, status, code, message):
        self.reply(
            status, f"<Error><Code>{code}</Code><Message>{message}</Message></Error>".encode()
        )

    def reply(self, status, body, headers=()):
        self.send_response_only(status)
        for name, value in (dict(headers) | {"Content-Length": len(body)}).items():
            if name != "Transfer-Encoding":
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)


@pytest.fixture
def lesser_s3(hosted_storage, monkeypatch):
    with ThreadingHTTPServer((LOOPBACK, 0), LesserS3) as proxy:
        proxy.socket.listen(64)
        proxy.upstream = os.environ["AWS_ENDPOINT_URL"].removeprefix("http://")
        proxy.stored, proxy.refusal = set(), None
        monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://{LOOPBACK}:{proxy.server_port}")
        threading.Thread(target=proxy.serve_forever, args=[0.01]).start()
        yield proxy
        proxy.shutdown()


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


def test_a_store_with_no_bulk_delete_deletes_all_though_some_are_gone(hosted_storage, lesser_s3):
    blobs, paths = hosted_storage.open_blobs("ladder"), [f"old/{n}" for n in range(60)]
    for path in ("kept", *paths[1::2]):
        blobs.put(path, b"1")
    blobs.delete(paths)
    assert {path: blobs.get(path) for path in blobs.paths()} == {"kept": b"1"}


def test_an_endpoint_may_be_the_buckets_own(hosted_storage, monkeypatch):
    hosted_storage.open_blobs("ladder").put("a", b"1")
    monkeypatch.setenv("AWS_ENDPOINT_URL", f"{os.environ['AWS_ENDPOINT_URL']}/{BUCKET}")
    monkeypatch.setenv("AWS_VIRTUAL_HOSTED_STYLE_REQUEST", "true")
    assert hosted_storage.open_blobs("ladder").get("a") == b"1"


@pytest.mark.parametrize(
    ("status", "code", "says"),
    [
        (403, "AccessDenied", "AccessDenied: Why.*AWS_ACCESS_KEY_ID.*BUCKET_REFUSED"),
        (403, "SecondLevelDomainForbidden", "AWS_VIRTUAL_HOSTED_STYLE_REQUEST.*BUCKET_REFUSED"),
        (403, "RequestTimeTooSkewed", "clock.*BUCKET_REFUSED"),
        (400, "AuthorizationHeaderMalformed", "Set AWS_REGION.*BUCKET_REFUSED"),
        (301, "PermanentRedirect", "Set AWS_REGION.*BUCKET_REFUSED"),
        (405, "MethodNotAllowed", "MethodNotAllowed: Why.*BUCKET_REFUSED"),
        (501, "NotImplemented", "NotImplemented: Why.*BUCKET_REFUSED"),
        (404, "NoSuchBucket", "BUCKET_MISSING"),
        (503, "SlowDown", "SlowDown: Why.*BUCKET_UNREACHABLE"),
    ],
)
def test_a_servers_refusal_is_told_with_its_own_cause(
    hosted_storage, lesser_s3, status, code, says
):
    blobs = hosted_storage.open_blobs("ladder")
    lesser_s3.refusal = status, code, "Why."
    for attempt in (lambda: blobs.delete(["a"]), lambda: list(blobs.paths())):
        with pytest.raises(LeitaiError, match=says):
            attempt()
