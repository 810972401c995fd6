"""A blob store in an S3 bucket, configured by the standard AWS_* variables."""

import contextlib
import os
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from obstore.exceptions import BaseError
from obstore.store import S3Store

from leitai_common.storage.blobs import Blobs, check_path, is_path
from leitai_common.storage.outages import outage
from leitai_core.errors import LeitaiError

_URL = re.compile(r"s3://(?P<bucket>[\w.-]+)(?P<prefix>(/\w[\w.-]*)*)/?", re.ASCII)
_DELETES_AT_ONCE = 8
_REFUSED = re.compile(r"status code: (4(?!08|29)\d\d|501)|Received redirect")
"""Matches obstore's message for an answer that trying again would not change."""
_REMEDIES = {
    "SecondLevelDomainForbidden": (
        "Set AWS_VIRTUAL_HOSTED_STYLE_REQUEST=true, and put the bucket's name before the host in "
        "AWS_ENDPOINT_URL."
    ),
    "RequestTimeTooSkewed": "Set this machine's clock.",
    "AuthorizationHeaderMalformed|Received redirect": "Set AWS_REGION to the bucket's region.",
    "status code: 40[13]|InvalidAccessKeyId|SignatureDoesNotMatch|ExpiredToken": (
        "Check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, and that they may list, read, write "
        "and delete there."
    ),
}
"""What to do about a refusal. The first pattern that matches its message applies."""
_OTHER_REMEDY = "Check the bucket's settings, and that AWS_ENDPOINT_URL is an S3 server's."


class BucketBlobs(Blobs):
    def __init__(self, url: str, service: str) -> None:
        if not (parts := _URL.fullmatch(url)):
            raise LeitaiError(
                "BAD_BLOBS_URL",
                "The blobs' URL cannot be read. Write it as s3://BUCKET or s3://BUCKET/PREFIX, and "
                "put the server in AWS_ENDPOINT_URL; or give none to use a folder.",
            )
        self.name = f"{url.rstrip('/')}/{service}"
        with self._translate_errors():
            self._store = _connect(parts["bucket"], f"{parts['prefix']}/{service}".lstrip("/"))
            # Find a wrong bucket or key now, and not at the first upload.
            self._store.list_with_delimiter("probe")

    def put(self, path: str, data: bytes) -> None:
        with self._translate_errors():
            self._store.put(check_path(path), data, use_multipart=False)

    def get(self, path: str) -> bytes:
        with self._translate_errors():
            return self._store.get(check_path(path)).bytes().to_bytes()

    def delete(self, paths: Sequence[str]) -> None:
        with ThreadPoolExecutor(_DELETES_AT_ONCE) as pool:
            list(pool.map(self._delete_one, [check_path(path) for path in paths]))

    def paths(self) -> Iterator[str]:
        with self._translate_errors():
            for page in self._store.list(chunk_size=1000):
                yield from filter(is_path, (each["path"] for each in page))

    def _delete_one(self, path: str) -> None:
        # Google's store reports a missing blob, and obstore would then drop the rest of a batch.
        with contextlib.suppress(FileNotFoundError), self._translate_errors():
            self._store.delete(path)

    @contextlib.contextmanager
    def _translate_errors(self) -> Iterator[None]:
        try:
            yield
        except (BaseError, OSError) as error:
            message = str(error).partition("\n\nDebug source")[0]
            # A missing bucket must not be mistaken for a missing blob.
            if "NoSuchBucket" in message:
                raise outage(
                    "BUCKET_MISSING",
                    f"The bucket of {self.name} does not exist. Create it, or correct the URL.",
                ) from None
            if isinstance(error, FileNotFoundError):
                raise
            if _REFUSED.search(message):
                remedies = (it for pattern, it in _REMEDIES.items() if re.search(pattern, message))
                raise outage(
                    "BUCKET_REFUSED",
                    f"The server of {self.name} refused: {_cause(message)}. "
                    f"{next(remedies, _OTHER_REMEDY)}",
                ) from None
            raise outage(
                "BUCKET_UNREACHABLE",
                f"Cannot use {self.name}: {_cause(message)}. Check that the server is running, "
                "and AWS_ENDPOINT_URL, AWS_REGION and the keys.",
            ) from None


def _connect(bucket: str, prefix: str) -> S3Store:
    endpoint = os.environ.get("AWS_ENDPOINT_URL", "")
    return S3Store(
        bucket,
        prefix=prefix,
        # Google's and Alibaba's stores lack it.
        disable_bulk_delete=True,
        client_options={
            "allow_http": endpoint.startswith("http://"),
            "connect_timeout": "3s",
            "read_timeout": "30s",
            "timeout": "10min",
        },
        # By default obstore retries for three minutes.
        retry_config={
            "max_retries": 3,
            "retry_timeout": timedelta(seconds=3),
            "backoff": {
                "init_backoff": timedelta(seconds=0.1),
                "max_backoff": timedelta(seconds=1),
            },
        },
    )


def _cause(message: str) -> str:
    """Return the server's error, or else the end of obstore's. URLs may hold a password."""
    message = re.sub(r"\w+://[^\s<]+", "the server", message)
    told = re.findall(r"<(?:Code|Message)>([^<]*)<", message)
    return " ".join((": ".join(told) or message.rpartition(" - ")[2]).split())[:200].rstrip(".")
