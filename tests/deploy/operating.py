"""Runs the commands that the operators' pages print."""

import json
import os
import subprocess
import sys
from pathlib import Path

from tests.support.command import ROOT
from tests.support.pages import blocks
from tools import toolchain

NAMESPACE = "whole"
PAGES = [f"docs/operators/{name}.md" for name in ("guide", "kubernetes", "maintenance")]


class Operator:
    def __init__(self, cluster, folder, storage, values):
        folder.mkdir()
        (folder / "deploy").symlink_to(ROOT / "deploy")
        values = values | {"storage": {"endpoint": os.environ["AWS_ENDPOINT_URL"]}}
        (folder / "values.json").write_text(json.dumps(values))
        programs = (toolchain.which("helm").parent, Path(sys.executable).parent, os.environ["PATH"])
        self._folder = folder
        self._variables = os.environ | {
            "PATH": os.pathsep.join(map(str, programs)),
            "HOME": str(folder),
            "KUBECONFIG": str(cluster.write_kubeconfig(folder / "kubeconfig")),
            "NAMESPACE": NAMESPACE,
            "REGISTRY": "images.example",
            "DATABASE": storage.database_url,
            "BLOBS": storage.blobs_url,
        }

    def follow(self, words, more=""):
        """The block that has those words, with `more` added to its last command."""
        [block] = [each for page in PAGES for each in blocks(page, "sh") if words in each]
        return self.run(f"{block.strip()} {more}")

    def run(self, script):
        options = {"cwd": self._folder, "env": self._variables, "text": True}
        done = subprocess.run(["sh", "-ec", script], capture_output=True, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout
