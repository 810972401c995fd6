import json
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.command import ROOT
from tools import toolchain

pytestmark = pytest.mark.slow

ECHO = """
#include <iostream>
#include "json.hpp"
int main() {
  for (std::string line; std::getline(std::cin, line);) {
    try {
      std::cout << leitai::Json::parse(line).dump() << std::endl;
    } catch (const std::invalid_argument&) {
      std::cout << "refused" << std::endl;
    }
  }
}
"""
numbers = st.integers(-(2**53), 2**53) | st.floats(-1e15, 1e15)
values = st.recursive(
    st.none() | st.booleans() | numbers | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
)


@pytest.fixture(scope="module")
def echo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("echo")
    (folder / "echo.cpp").write_text(ECHO)
    toolchain.run("c++", "-std=c++17", f"-I{ROOT}/sdk/cpp", "echo.cpp", "-o", "echo", cwd=folder)
    with subprocess.Popen([folder / "echo"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as run:

        def ask(text):
            run.stdin.write(f"{text}\n".encode())
            run.stdin.flush()
            return run.stdout.readline()

        yield ask


@given(value=values, escaped=st.booleans())
def test_what_is_read_is_written_back_the_same(echo, value, escaped):
    assert json.loads(echo(json.dumps(value, ensure_ascii=escaped))) == value


def test_text_that_is_cut_short_anywhere_is_refused(echo):
    text = json.dumps({"a": [1, None, "\n😀"], "b": {}})
    assert {echo(text[:length]) for length in range(len(text))} == {b"refused\n"}
