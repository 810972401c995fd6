import contextlib
import shlex

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from leitai_core.rejection import RejectionError
from leitai_runner.bots.bot_toml import split_command

TEXT = st.text("a \t\n\\'\"&|;>#", max_size=14)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (r'sh -c "echo \"hi\" "', ["sh", "-c", 'echo "hi" ']),
        (r'sh -c "echo \"a\" && b"', ["sh", "-c", 'echo "a" && b']),
        (r"bot --say='a | b' \; '>'", ["bot", "--say=a | b", ";", ">"]),
    ],
)
def test_what_is_quoted_needs_no_shell(command, words):
    assert split_command(command) == words


@given(st.lists(TEXT, max_size=4))
def test_words_come_back_as_they_were_quoted_but_a_bare_operator_is_refused(words):
    assert split_command(shlex.join(words)) == words
    with pytest.raises(RejectionError, match="needs a shell"):
        split_command(f"{shlex.join(words)} && b")


@given(TEXT)
@example(r'"\" "')
def test_any_text_is_split_as_a_shell_would_or_refused_in_words(command):
    with contextlib.suppress(RejectionError):
        assert split_command(command) == shlex.split(command)
