"""The bots' namespace, as a runner calls the API server about it."""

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
_MISSING, _CONFLICT, _TOO_OFTEN, _ITS_OWN_FAULT = 404, 409, 429, 500
_OF_A_QUOTA = ("exceeded quota", "status unknown for quota")


class _Refusal(msgspec.Struct):
    message: str


class _Pods(msgspec.Struct):
    items: list[PodState]


class Cluster:
    def __init__(self, api: client.ApiClient, namespace: str) -> None:
        self._api = api
        self._core = client.CoreV1Api(api)
        self._namespace = namespace

    async def check_rights(self) -> None:
        review = client.AuthorizationV1Api(self._api).create_self_subject_access_review
        lacking = []
        for verb in VERBS:
            asked = {"namespace": self._namespace, "resource": "pods", "verb": verb}
            answer = await self._call(review, {"spec": {"resourceAttributes": asked}})
            if not msgspec.json.decode(answer)["status"]["allowed"]:
                lacking.append(verb)
        if lacking:
            raise LeitaiError(
                "PODS_FORBIDDEN",
                f"This runner may not {' or '.join(lacking)} pods in the namespace "
                f"{self._namespace}. Bind its service account to a Role there that has the verbs "
                f"{', '.join(VERBS)} on pods.",
                Blame.PLATFORM,
            )

    async def create(self, manifest: Manifest) -> None:
        await self._call(self._core.create_namespaced_pod, self._namespace, manifest)

    async def state(self, name: str) -> PodState | None:
        read = self._core.read_namespaced_pod
        answer = await self._call(read, name, self._namespace, may_miss=True)
        return msgspec.json.decode(answer, type=PodState) if answer else None

    async def not_running(self) -> list[PodState]:
        """Every runner's."""
        answer = await self._call(
            self._core.list_namespaced_pod,
            self._namespace,
            label_selector=f"{COMPONENT} in ({','.join(f'bot-{each}' for each in KINDS)})",
            field_selector="status.phase!=Running",
        )
        return msgspec.json.decode(answer, type=_Pods).items

    async def delete(self, name: str) -> bool:
        """False if it had gone already."""
        remove = self._core.delete_namespaced_pod
        return bool(await self._call(remove, name, self._namespace, may_miss=True))

    async def _call(
        self, method: Callable[..., Any], *given: object, may_miss: bool = False, **named: object
    ) -> bytes:
        """The library's own models of an answer take far longer to make."""
        try:
            called = method(*given, **named, _preload_content=False, _request_timeout=_CALL_SECONDS)
            async with await called as response:
                status, answer = response.status, bytes(await response.read())
        except (aiohttp.ClientError, OSError) as error:
            raise _unreachable(str(error) or "it does not answer") from None
        if response.ok:
            return answer
        if may_miss and status == _MISSING:
            return b""
        raise _refused(status, answer)


@contextlib.asynccontextmanager
async def open_cluster(namespace: str) -> AsyncIterator[Cluster]:
    """As the service account of the runner's own pod."""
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
    # A conflict is with another pod, over a quota's count.
    if status == _CONFLICT or any(each in why for each in _OF_A_QUOTA):
        return no_room(why)
    if status == _TOO_OFTEN or status >= _ITS_OWN_FAULT:
        return _unreachable(why)
    message = f"The API server refused: {why}. Check the pod template, and the runner's Role."
    return LeitaiError("POD_REFUSED", message, Blame.PLATFORM)


def _unreachable(why: str) -> LeitaiError:
    message = f"The API server cannot be reached: {why}. Check that runners may dial it."
    return LeitaiError("CLUSTER_UNREACHABLE", message, Blame.UNREACHABLE)
