"""Stand-ins for other projects' custom resource definitions. They take any fields."""

from tests.support.command import wait_until

_ANYTHING = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}


def define(cluster, group, kind, scope="Namespaced", versions=("v1",)):
    plural = f"{kind.lower()}s".replace("sss", "sses").replace("cys", "cies")
    served = {"served": True, "schema": _ANYTHING, "subresources": {"status": {}}}
    # Kubernetes asks this of a definition in one of its own groups.
    approval = {"api-approved.kubernetes.io": "unapproved, a stand-in for tests"}
    spec = {
        "group": group,
        "scope": scope,
        "names": {"plural": plural, "kind": kind},
        "versions": [{"name": it, "storage": it == versions[0], **served} for it in versions],
    }
    cluster.ensure(
        {
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "metadata": {"name": f"{plural}.{group}", "annotations": approval},
            "spec": spec,
        }
    )
    wait_until(lambda: cluster.http.get(f"/apis/{group}/v1/{plural}").is_success)
