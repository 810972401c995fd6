"""Builds each bot pod's locked-down manifest from the operator's pod template."""

import secrets
from pathlib import Path
from typing import Annotated, Any

import msgspec
import yaml
from msgspec import Meta, Struct

from leitai_core.errors import LeitaiError
from leitai_core.files import read_text
from leitai_runner.pods import wire
from leitai_runner.sandbox.limits import BUILD_FOLDER_MIB, SCRATCH_MIB
from leitai_runner.sandbox.plan import (
    BOT,
    HOSTNAME,
    OVERHEAD_MIB,
    PREFIX,
    RELEASE,
    SCRATCH,
    account_files,
)

Manifest = dict[str, Any]

COMPONENT = "app.kubernetes.io/component"
KINDS = ("build", "admit", "match")
RUNNER_WAIT_SECONDS = 120
"""How long each container waits for its runner."""
_DISK = "1Gi"
_USERS = range(100_000, 1 << 31)
"""Each pod gets a random user id, since the kernel counts threads, pipes and signals by user."""
_ACCOUNT_FILES = {path: Path(path).name for path in account_files(0)}
"""The image's root is read-only and cannot know the pod's user id, so these are mounted over it.

The kubelet writes each from an annotation, which needs no other object and no other permission.
"""
_Text = Annotated[str, Meta(min_length=1)]


class _Metadata(Struct):
    namespace: _Text
    labels: dict[str, str] | None = None
    annotations: dict[str, str] | None = None


class _Container(Struct, rename="camel"):
    image: _Text
    image_pull_policy: str | None = None
    env: list[Manifest] | None = None
    volume_mounts: list[Manifest] | None = None


class _Spec(Struct):
    containers: tuple[_Container]
    volumes: list[Manifest] | None = None


class _Pod(Struct):
    metadata: _Metadata
    spec: _Spec


class Template:
    def __init__(self, path: Path, runner: str) -> None:
        try:
            given = yaml.safe_load(read_text(path))
            self._pod = msgspec.convert(given, _Pod)
        except (OSError, ValueError, RecursionError, yaml.YAMLError) as error:
            raise LeitaiError(
                "BAD_POD_TEMPLATE",
                f"{path}: {getattr(error, 'strerror', error)}. Give a Pod's manifest, with "
                "metadata.namespace and one container that names the bots' image.",
            ) from None
        self.namespace = self._pod.metadata.namespace
        self._spec: Manifest = given["spec"]
        self._runner = runner

    def manifest(self, name: str, kind: str, memory_mib: int, secret: bytes) -> Manifest:
        metadata, user = self._pod.metadata, secrets.choice(_USERS)
        is_build = kind == "build"
        scratch_mib = BUILD_FOLDER_MIB if is_build else SCRATCH_MIB
        scratch = {"medium": "Memory", "sizeLimit": f"{scratch_mib}Mi"}
        bot = scratch if is_build else {}
        folders = {"scratch": scratch, "bot": bot, "release": {}, "ours": {}}
        volumes = [{"name": f"leitai-{each}", "emptyDir": spec} for each, spec in folders.items()]
        accounts = {
            f"leitai/{_ACCOUNT_FILES[path]}": text for path, text in account_files(user).items()
        }
        items = [
            {"path": each, "fieldRef": {"fieldPath": f"metadata.annotations['leitai/{each}']"}}
            for each in _ACCOUNT_FILES.values()
        ]
        volumes.append({"name": "leitai-accounts", "downwardAPI": {"items": items}})
        writable = {"scratch", "bot"} if is_build else {"scratch"}
        overrides = {
            "initContainers": [self._container("receive", memory_mib, secret, set(folders))],
            "containers": [self._container("run", memory_mib, secret, writable)],
            "volumes": [*(self._pod.spec.volumes or ()), *volumes],
            "hostname": HOSTNAME,
            "restartPolicy": "Never",
            "terminationGracePeriodSeconds": 0,
            "automountServiceAccountToken": False,
            "enableServiceLinks": False,
            **dict.fromkeys(("hostNetwork", "hostPID", "hostIPC", "shareProcessNamespace"), False),
            "securityContext": {
                "runAsNonRoot": True,
                "runAsUser": user,
                "runAsGroup": user,
                "seccompProfile": {"type": "RuntimeDefault"},
            },
        }
        return {
            "apiVersion": "v1",
            "kind": "Pod",
            "metadata": {
                "name": name,
                "labels": {**(metadata.labels or {}), COMPONENT: f"bot-{kind}"},
                "annotations": {
                    **(metadata.annotations or {}),
                    **accounts,
                    "leitai/runner": self._runner,
                },
            },
            "spec": self._spec | overrides,
        }

    def _container(self, step: str, memory_mib: int, secret: bytes, writable: set[str]) -> Manifest:
        [given] = self._pod.spec.containers
        size = {"cpu": "1", "memory": f"{memory_mib + OVERHEAD_MIB}Mi", "ephemeral-storage": _DISK}
        mounted = {SCRATCH: "scratch", "/dev/shm": "scratch"}
        mounted |= {BOT: "bot", RELEASE: "release", PREFIX: "ours"}
        return {
            "name": step,
            "image": given.image,
            "imagePullPolicy": given.image_pull_policy,
            "command": ["python", "-m", "leitai_cli.pod", step],
            # Python imports from there, so the bot must not be able to write in it.
            "workingDir": "/",
            "env": [
                *(given.env or ()),
                {"name": "HOME", "value": SCRATCH},
                {"name": wire.ADDRESS, "valueFrom": {"fieldRef": {"fieldPath": "status.podIP"}}},
                {"name": wire.SECRET_DIGEST, "value": wire.digest(secret)},
                {"name": wire.PATIENCE, "value": str(RUNNER_WAIT_SECONDS)},
            ],
            "ports": [{"containerPort": wire.PORT}] if step == "run" else [],
            "resources": {"requests": size, "limits": size},
            "volumeMounts": [
                *(mount | {"readOnly": True} for mount in given.volume_mounts or ()),
                *(
                    {"name": f"leitai-{name}", "mountPath": path, "readOnly": name not in writable}
                    for path, name in mounted.items()
                ),
                *(
                    {
                        "name": "leitai-accounts",
                        "mountPath": path,
                        "subPath": name,
                        "readOnly": True,
                    }
                    for path, name in _ACCOUNT_FILES.items()
                ),
            ],
            "terminationMessagePolicy": "FallbackToLogsOnError",
            "securityContext": {
                "allowPrivilegeEscalation": False,
                "readOnlyRootFilesystem": True,
                "capabilities": {"drop": ["ALL"]},
            },
        }
