"""Writes zip archives whose bytes depend only on their files."""

import io
import stat
import zipfile
from collections.abc import Mapping


def write_zip(files: Mapping[str, bytes]) -> bytes:
    """Pack `files` in the order given. Nothing is compressed, since builds of zlib differ."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = (stat.S_IFREG | 0o644) << 16
            archive.writestr(member, data)
    return buffer.getvalue()
