"""The base class of an outside engine's adapter. `engine.proto` specifies what it speaks."""

from leitai_adapter._adapter import Adapter, Description, NotInstalledError, RefusedError, Result
from leitai_adapter._serve import serve

__all__ = ["Adapter", "Description", "NotInstalledError", "RefusedError", "Result", "serve"]
