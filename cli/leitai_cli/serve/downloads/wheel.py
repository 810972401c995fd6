"""Packs the running package as a wheel, in the format of the packaging specifications."""

import base64
import csv
import hashlib
import io
import re
import stat
import zipfile
from collections.abc import Mapping
from importlib.metadata import Distribution

_VERSION = re.compile(r"^Version: .*$", re.MULTILINE)
_TAG = "py3-none-any"
_WHEEL = f"Wheel-Version: 1.0\nGenerator: leitai\nRoot-Is-Purelib: true\nTag: {_TAG}\n"
_LABEL_DIGITS = 12


def write_wheel(files: Mapping[str, bytes], distribution: Distribution) -> tuple[str, bytes]:
    """Return the file name and the bytes of a wheel of `files`, with `distribution`'s metadata.

    Its version has a digest of its contents as a local label, as in 0.1.0+3f2a9c01b7de. To pip,
    other code is then another version at another URL, so it neither skips it nor reuses a download.
    """
    files = dict(sorted(files.items()))
    public = distribution.version.partition("+")[0]
    listing = _record(files | _metadata(distribution, public))
    version = f"{public}+{hashlib.sha256(listing).hexdigest()[:_LABEL_DIGITS]}"
    folder = f"leitai-{version}.dist-info"
    files |= {f"{folder}/{name}": data for name, data in _metadata(distribution, version).items()}
    files[f"{folder}/RECORD"] = _record(files) + f"{folder}/RECORD,,\n".encode()
    return f"leitai-{version}-{_TAG}.whl", write_zip(files)


def _metadata(distribution: Distribution, version: str) -> dict[str, bytes]:
    """Return the .dist-info files by name. Those that an installer adds describe this machine."""
    licences = distribution.metadata.get_all("License-File") or []
    names = ["METADATA", "entry_points.txt", *(f"licenses/{name}" for name in licences)]
    texts = {name: distribution.read_text(name) or "" for name in names}
    texts["METADATA"] = _VERSION.sub(f"Version: {version}", texts["METADATA"], count=1)
    return {name: text.encode() for name, text in (texts | {"WHEEL": _WHEEL}).items()}


def _record(files: Mapping[str, bytes]) -> bytes:
    text = io.StringIO()
    rows = csv.writer(text, lineterminator="\n")
    for name, data in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
        rows.writerow([name, f"sha256={digest}", len(data)])
    return text.getvalue().encode()


def write_zip(files: Mapping[str, bytes]) -> bytes:
    """Pack `files` in the order given. Nothing is compressed, since builds of zlib differ."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = (stat.S_IFREG | 0o644) << 16
            archive.writestr(member, data)
    return buffer.getvalue()
