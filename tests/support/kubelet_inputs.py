"""A container's variables and volumes, made from its pod's manifest as a kubelet makes them."""

import base64
import os
import re

from tests.support.cluster import ApiError


class MissingError(Exception):
    """A Secret, a ConfigMap or a key of one. The pod waits for it."""


class Inputs:
    def __init__(self, api, pod, address):
        self._api, self._pod, self._address = api, pod, address
        self._namespace = pod["metadata"]["namespace"]

    def variables(self, container):
        made = {}
        for source in container.get("envFrom", ()):
            kind = "secrets" if "secretRef" in source else "configmaps"
            stored = self._stored(kind, source.get("secretRef") or source["configMapRef"])
            made |= {source.get("prefix", "") + key: data.decode() for key, data in stored.items()}
        for entry in container.get("env", ()):
            if "valueFrom" not in entry:
                made[entry["name"]] = expand(entry.get("value", ""), made)
            elif (value := self._looked_up(entry["valueFrom"])) is not None:
                made[entry["name"]] = value
        return made

    def write_volume(self, volume, folder):
        folder.mkdir(parents=True, exist_ok=True)
        if "emptyDir" in volume:
            folder.chmod(0o777)
            return
        group = self._pod["spec"]["securityContext"].get("fsGroup")
        [kind] = volume.keys() - {"name"}
        sources = volume[kind]["sources"] if kind == "projected" else [{kind: volume[kind]}]
        for source in sources or ():
            for item, data in self._files(source):
                path = folder / item["path"]
                path.parent.mkdir(parents=True, exist_ok=True)
                path.unlink(missing_ok=True)
                path.write_bytes(data)
                path.chmod(item.get("mode", volume[kind]["defaultMode"]) | (0o440 if group else 0))
                os.chown(path, -1, group or -1)

    def _files(self, source):
        [(kind, told)] = source.items()
        if kind == "serviceAccountToken":
            account = self._pod["spec"]["serviceAccountName"]
            return [(told, self._api.token_of(self._namespace, account).encode())]
        if kind == "downwardAPI":
            return [(item, self._looked_up(item).encode()) for item in told["items"]]
        reference = {"name": told.get("secretName"), **told}
        stored = self._stored({"secret": "secrets", "configMap": "configmaps"}[kind], reference)
        items = told.get("items") or [{"key": key, "path": key} for key in stored]
        found = [(item, _entry(stored, item["key"], reference)) for item in items]
        return [(item, data) for item, data in found if data is not None]

    def _looked_up(self, source):
        if "fieldRef" in source:
            path = source["fieldRef"]["fieldPath"]
            if found := re.fullmatch(r"metadata\.(\w+)\['(.*)'\]", path):
                return self._pod["metadata"][found[1]][found[2]]
            part, field = path.split(".")
            return self._address if path == "status.podIP" else self._pod[part][field]
        [(kind, reference)] = source.items()
        plural = {"secretKeyRef": "secrets", "configMapKeyRef": "configmaps"}[kind]
        data = _entry(self._stored(plural, reference), reference["key"], reference)
        return None if data is None else data.decode()

    def _stored(self, kind, reference):
        path = f"/api/v1/namespaces/{self._namespace}/{kind}/{reference['name']}"
        try:
            data = self._api.call("GET", path).get("data", {})
        except ApiError as error:
            if reference.get("optional"):
                return {}
            raise MissingError(f"there is no {path}") from error
        decode = base64.b64decode if kind == "secrets" else str.encode
        return {key: decode(text) for key, text in data.items()}


def expand(text, variables):
    """`$(NAME)` is left as it is if there is no such variable, and `$$` is a dollar."""
    return re.sub(
        r"\$\$|\$\((\w+)\)",
        lambda found: variables.get(found[1], found[0]) if found[1] else "$",
        text,
    )


def _entry(stored, key, reference):
    if key not in stored and not reference.get("optional"):
        raise MissingError(f"{reference['name']} has no key {key}")
    return stored.get(key)
