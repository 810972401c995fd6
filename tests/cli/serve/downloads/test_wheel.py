"""The wheel that a site builds of itself. tests/repository/test_install.py has an installed one."""

import base64
import csv
import hashlib
import io
import subprocess
import zipfile
from importlib.metadata import Distribution, distribution

import pytest

from leitai_cli.serve.downloads.package_files import checkout_files, installed_files
from leitai_cli.serve.downloads.wheel import write_wheel
from leitai_core.archives import write_files

PYPROJECT = b"""
[tool.hatch.build.targets.wheel]
packages = ["src/one"]
force-include = {"data" = "one/data", "notes.md" = "one/notes.md"}
"""
SHIPPED = {
    "src/one/__init__.py": "one/__init__.py",
    "data/.gitignore": "one/data/.gitignore",
    "notes.md": "one/notes.md",
}
NEVER = ("data/.env", "data/home/keys/publisher.key", "src/one/__pycache__/a.pyc", "data/run.log")


@pytest.fixture
def checkout(tmp_path):
    files = dict.fromkeys([*SHIPPED, *NEVER, "data-2/other.txt", "secret.txt"], b"\n")
    write_files(files | {"pyproject.toml": PYPROJECT, ".gitignore": b"*.log\n"}, tmp_path)
    (tmp_path / "data/link.txt").symlink_to(tmp_path / "secret.txt")
    return tmp_path


def test_a_checkout_gives_only_what_git_tracks_and_names_the_rest(checkout, caplog):
    for step in (["init"], ["add", "."]):
        subprocess.run(["git", *step], cwd=checkout, check=True, capture_output=True)
    (checkout / "src/one/my_bot.py").touch()
    assert checkout_files(checkout) == {to: checkout / name for name, to in SHIPPED.items()}
    assert "src/one/my_bot.py" in caplog.text


def test_a_checkout_with_no_git_leaves_out_what_is_ignored_hidden_or_a_key(checkout):
    assert checkout_files(checkout) == {to: checkout / name for name, to in SHIPPED.items()}


def test_an_installed_wheel_is_packed_again_to_the_same_bytes(tmp_path):
    name, wheel = write_wheel({"one/b.py": b"2", "one/a.py": b"1"}, distribution("leitai"))
    zipfile.ZipFile(io.BytesIO(wheel)).extractall(tmp_path)
    [info] = tmp_path.glob("*.dist-info")
    added = [f"{info.name}/direct_url.json", f"{info.name}/INSTALLER", "one/.env", "one/a.pyc"]
    write_files(dict.fromkeys([*added, "one/unrecorded.py"], b"private"), tmp_path)
    with (info / "RECORD").open("a") as record:
        record.writelines(f"{each},,\n" for each in [*added, "../../../bin/leitai"])
    installed = Distribution.at(info)
    files = {name: path.read_bytes() for name, path in installed_files(installed).items()}
    assert write_wheel(files, installed) == (name, wheel)


def test_other_code_is_another_version_and_the_record_lists_every_file():
    ours = distribution("leitai")
    name, wheel = write_wheel({"one/a,b.py": b"1"}, ours)
    assert name != write_wheel({"one/a,b.py": b"2"}, ours)[0]
    version = name.split("-")[1]
    assert version.startswith(f"{ours.version}+")
    archive, info = zipfile.ZipFile(io.BytesIO(wheel)), f"leitai-{version}.dist-info"
    assert f"\nVersion: {version}\n" in archive.read(f"{info}/METADATA").decode()
    assert archive.read(f"{info}/licenses/LICENSE")
    rows = list(csv.reader(archive.read(f"{info}/RECORD").decode().splitlines()))
    assert [row[0] for row in rows] == archive.namelist()
    for path, digest, size in rows[:-1]:
        data = archive.read(path)
        decoded = base64.urlsafe_b64decode(digest.removeprefix("sha256=") + "=")
        assert (decoded, int(size)) == (hashlib.sha256(data).digest(), len(data))
