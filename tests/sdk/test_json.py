"""The JSON readers and writers of the SDKs that bring their own."""

import json
import shutil
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.command import ROOT
from tools import toolchain

pytestmark = pytest.mark.slow

CPP = """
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
RUST = """
mod json;
mod parser;
use json::Json;
fn main() {
    for line in std::io::stdin().lines() {
        match line.unwrap().parse::<Json>() {
            Ok(value) => println!("{value}"),
            Err(_) => println!("refused"),
        }
    }
}
"""
JAVA = """
import java.io.*;
class Echo {
  public static void main(String[] arguments) throws IOException {
    var input = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
    var output = new PrintStream(System.out, true, "UTF-8");
    for (String line; (line = input.readLine()) != null; ) {
      try {
        output.println(leitai.Json.parse(line));
      } catch (IllegalArgumentException error) {
        output.println("refused");
      }
    }
  }
}
"""
numbers = st.integers(-(2**53), 2**53) | st.floats(-1e15, 1e15)
values = st.recursive(
    st.none() | st.booleans() | numbers | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
)


def build_cpp(folder):
    (folder / "echo.cpp").write_text(CPP)
    toolchain.run("c++", "-std=c++17", f"-I{ROOT}/sdk/cpp", "echo.cpp", "-o", "echo", cwd=folder)
    return [folder / "echo"]


def build_rust(folder):
    shutil.copytree(ROOT / "sdk/rust/src", folder, dirs_exist_ok=True)
    (folder / "echo.rs").write_text(RUST)
    linker = f"-Clinker={toolchain.which('c++').with_name('cc')}"
    toolchain.run("rustc", "--edition=2021", linker, "echo.rs", cwd=folder)
    return [folder / "echo"]


def build_java(folder):
    (folder / "Echo.java").write_text(JAVA)
    sources = (ROOT / "sdk/java").glob("Json*.java")
    subprocess.run(["javac", "-d", folder, folder / "Echo.java", *sources], check=True)
    return ["java", "-cp", folder, "Echo"]


@pytest.fixture(scope="module", params=[build_cpp, build_rust, build_java])
def echo(request, tmp_path_factory):
    command = request.param(tmp_path_factory.mktemp("echo"))
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as run:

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
