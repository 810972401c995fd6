"""KEY=VALUE on a command line, as the optional fields of one of the ladder's messages."""

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message

from leitai_core.errors import LeitaiError

_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}


def read_settings(given: list[str], kind: type[Message]) -> dict[str, object]:
    types = {field.name: field.type for field in kind.DESCRIPTOR.fields if field.has_presence}
    settings: dict[str, object] = {}
    for each in given:
        spelled, equals, value = each.partition("=")
        key = spelled.replace("-", "_")
        if not equals or key not in types:
            raise _bad(f"{each!r} is no setting. Write KEY=VALUE, with one of: {', '.join(types)}.")
        settings[key] = _value(key, types[key], value)
    return settings


def _value(key: str, kind: int, text: str) -> object:
    if kind == FieldDescriptor.TYPE_STRING:
        return text
    if kind == FieldDescriptor.TYPE_BOOL:
        if text.lower() not in _TRUTHS:
            raise _bad(f"{key} cannot be {text!r}. Give true or false.")
        return _TRUTHS[text.lower()]
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise _bad(f"{key} cannot be {text!r}. Give a whole number of up to 9 digits.")
    return int(text)


def _bad(message: str) -> LeitaiError:
    return LeitaiError("BAD_SETTING", message)
