"""Recognises a model among an upload's files, and measures it, without parsing either file."""

from collections.abc import Mapping

from leitai_core.models.folder import MANIFEST, is_model, model_files
from leitai_core.rejection import RejectionError

_ABI = b"orion:model"


def is_model_upload(files: Mapping[str, bytes]) -> bool:
    """Decide by the manifest: a model may have a training script, and a Python bot a model."""
    top = {path.lower(): data for path, data in files.items() if "/" not in path}
    is_declared = _ABI in top.get(MANIFEST, b"").replace(b"\0", b"").lower()
    return is_model(top) and (is_declared or not any(name.endswith(".py") for name in top))


def model_bytes(files: Mapping[str, bytes]) -> int | None:
    """Return the size of a model's two files together, or None if the upload is not a model."""
    if not is_model_upload(files):
        return None
    try:
        return sum(len(files[name]) for name in model_files(files))
    except RejectionError:
        # Its build reports the missing or doubled file.
        return None
