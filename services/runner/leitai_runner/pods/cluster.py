"""A client of the Kubernetes API, for the pods in the bots' namespace."""

import contextlib
from collections.abc import AsyncIterator, Callable
from typing import Any

import aiohttp
import msgspec
from kubernetes_asyncio import client, config

from leitai_core.errors import Blame, LeitaiError
from leitai_runner.pods.state import PodState, no_room
from leitai_runner.pods.template import COMPONENT, KINDS, Manifest

VERBS = ("create", "get", "list", "delete")
_CALL_SECONDS = 20
_NOT_FOUND, _CONFLICT, _TOO_MANY_REQUESTS, _SERVER_ERROR = 404, 409, 429, 500
_QUOTA_MESSAGES = ("exceeded quota", "status unknown for quota")


class _Refusal(msgspec.Struct):
    message: str


class _PodList(msgspec.Struct):
    items: list[PodState]


class Cluster:
    def __init__(self, api: client.ApiClient, namespace: str) -> None:
        self._api = api
        self._core = client.CoreV1Api(api)
        self._namespace = namespace

    async def check_rights(self) -> None:
        review = client.AuthorizationV1Api(self._api).create_self_subject_access_review
        missing = []
        for verb in VERBS:
            asked = {"namespace": self._namespace, "resource": "pods", "verb": verb}
            answer = await self._call(review, {"spec": {"resourceAttributes": asked}})
            if not msgspec.json.decode(answer)["status"]["allowed"]:
                missing.append(verb)
        if missing:
            raise LeitaiError(
                "PODS_FORBIDDEN",
                f"This runner may not {' or '.join(missing)} pods in the namespace "
                f"{self._namespace}. Bind its service account to a Role there that has the verbs "
                f"{', '.join(VERBS)} on pods.",
                Blame.PLATFORM,
            )

    async def create(self, manifest: Manifest) -> None:
        await self._call(self._core.create_namespaced_pod, self._namespace, manifest)

    async def state(self, name: str) -> PodState | None:
        read = self._core.read_namespaced_pod
        answer = await self._call(read, name, self._namespace, missing_ok=True)
        return msgspec.json.decode(answer, type=PodState) if answer else None

    async def not_running(self) -> list[PodState]:
        """Return the bot pods of every runner that are not in the phase Running."""
        answer = await self._call(
            self._core.list_namespaced_pod,
            self._namespace,
            label_selector=f"{COMPONENT} in ({','.join(f'bot-{each}' for each in KINDS)})",
            field_selector="status.phase!=Running",
        )
        return msgspec.json.decode(answer, type=_PodList).items

    async def delete(self, name: str) -> bool:
        """Delete a pod, and return False if it was already gone."""
        remove = self._core.delete_namespaced_pod
        return bool(await self._call(remove, name, self._namespace, missing_ok=True))

    async def _call(
        self, method: Callable[..., Any], *args: object, missing_ok: bool = False, **kwargs: object
    ) -> bytes:
        """Call the API and return the raw body, since the library's models are slow to build."""
        try:
            called = method(*args, **kwargs, _preload_content=False, _request_timeout=_CALL_SECONDS)
            async with await called as response:
                status, answer = response.status, bytes(await response.read())
        except (aiohttp.ClientError, OSError) as error:
            raise _unreachable(str(error) or "it does not answer") from None
        if response.ok:
            return answer
        if missing_ok and status == _NOT_FOUND:
            return b""
        raise _refused(status, answer)


@contextlib.asynccontextmanager
async def open_cluster(namespace: str) -> AsyncIterator[Cluster]:
    """Connect as the service account of the runner's own pod, and check its rights."""
    settings = client.Configuration()
    try:
        config.load_incluster_config(settings)
    except config.ConfigException as error:
        raise LeitaiError(
            "NOT_IN_A_CLUSTER",
            f"With a pod template, a runner must be in a pod that has its service account's token. "
            f"{error} Mount the token, or leave out --pod-template.",
        ) from None
    async with client.ApiClient(settings) as api:
        cluster = Cluster(api, namespace)
        await cluster.check_rights()
        yield cluster


def _refused(status: int, answer: bytes) -> LeitaiError:
    try:
        why = msgspec.json.decode(answer, type=_Refusal).message.rstrip(".")
    except ValueError:
        why = f"HTTP {status}"
    # A conflict means that another pod updated the quota at the same time.
    if status == _CONFLICT or any(each in why for each in _QUOTA_MESSAGES):
        return no_room(why)
    if status == _TOO_MANY_REQUESTS or status >= _SERVER_ERROR:
        return _unreachable(why)
    message = f"The API server refused: {why}. Check the pod template, and the runner's Role."
    return LeitaiError("POD_REFUSED", message, Blame.PLATFORM)


def _unreachable(why: str) -> LeitaiError:
    message = f"The API server cannot be reached: {why}. Check that runners may dial it."
    return LeitaiError("CLUSTER_UNREACHABLE", message, Blame.UNREACHABLE)
