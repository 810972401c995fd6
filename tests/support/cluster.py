"""Kubernetes' real control plane. It has no nodes unless a test adds them."""

import base64
import contextlib
import json
import secrets
import signal
import ssl
import tempfile
from pathlib import Path

import httpx
import trustme

from tests.support.command import wait_until
from tests.support.storage import LOOPBACK, _running, free_ports
from tools import toolchain

_API_SERVICE = "10.96.0.1"
_CONTROLLERS = (
    "deployment",
    "garbage-collector",
    "horizontal-pod-autoscaler",
    "job",
    "namespace",
    "replicaset",
    "resourcequota",
    "root-ca-certificate-publisher",
    "serviceaccount",
)


class ApiError(Exception):
    def __init__(self, response):
        super().__init__(response.text)
        self.status = response.status_code


class Api:
    """The API server, as the holder of one token sees it."""

    def __init__(self, url, ca_file, token):
        self.url, self.ca_file, self.token = url, ca_file, token
        self.http = httpx.Client(
            base_url=url,
            headers={"Authorization": f"Bearer {token}"},
            verify=ssl.create_default_context(cafile=ca_file),
            trust_env=False,
            timeout=120,
        )

    def __reduce__(self):
        return Api, (self.url, self.ca_file, self.token)

    def call(self, method, path, body=None, **parameters):
        kind = "application/merge-patch+json" if method == "PATCH" else "application/json"
        response = self.http.request(
            method, path, json=body, params=parameters, headers={"Content-Type": kind}
        )
        if response.is_error:
            raise ApiError(response)
        return response.json()

    def create(self, manifest, namespace=None, **parameters):
        """Unless `manifest` names its own namespace, it goes in the one given."""
        version = manifest["apiVersion"]
        group = f"/apis/{version}" if "/" in version else f"/api/{version}"
        [resource] = [
            each
            for each in self.call("GET", group)["resources"]
            if each["kind"] == manifest["kind"] and "/" not in each["name"]
        ]
        if resource["namespaced"]:
            group += f"/namespaces/{manifest['metadata'].get('namespace', namespace)}"
        path = f"{group}/{resource['name']}"
        return self.call("POST", path, manifest, fieldValidation="Strict", **parameters)

    def ensure(self, manifest):
        """Creates what belongs to no namespace, unless another worker already has."""
        try:
            self.create(manifest)
        except ApiError as error:
            if error.status != httpx.codes.CONFLICT:
                raise

    def pods(self, namespace, labels=""):
        path = f"/api/v1/namespaces/{namespace}/pods"
        return self.call("GET", path, labelSelector=labels)["items"]

    def namespace(self, level="restricted"):
        """Makes one that enforces that level of Pod Security, and gives its name."""
        name = f"test-{secrets.token_hex(4)}"
        metadata = {"name": name, "labels": {"pod-security.kubernetes.io/enforce": level}}
        self.create({"apiVersion": "v1", "kind": "Namespace", "metadata": metadata})
        # Until a controller has given it its default account, it takes no pods.
        accounts = f"/api/v1/namespaces/{name}/serviceaccounts"
        wait_until(lambda: self.call("GET", accounts)["items"])
        return name

    def secret(self, namespace, name, texts):
        metadata = {"name": name, "namespace": namespace}
        self.create(
            {"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "stringData": texts}
        )

    def token_of(self, namespace, account):
        path = f"/api/v1/namespaces/{namespace}/serviceaccounts/{account}/token"
        return self.call("POST", path, {"spec": {}})["status"]["token"]

    @contextlib.contextmanager
    def acting_as(self, namespace, account):
        api = Api(self.url, self.ca_file, self.token_of(namespace, account))
        with api.http:
            yield api

    def write_kubeconfig(self, path):
        authority = base64.b64encode(self.ca_file.read_bytes()).decode()
        cluster = {"server": self.url, "certificate-authority-data": authority}
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "test", "cluster": cluster}],
            "users": [{"name": "test", "user": {"token": self.token}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
            "current-context": "test",
        }
        path.touch(0o600)
        path.write_text(json.dumps(config))
        return path


@contextlib.contextmanager
def control_plane(address=LOOPBACK, for_kubelets=False):
    """etcd, the API server and the controllers that make pods. Gives an administrator's `Api`.

    The API server listens on `address`. With `for_kubelets`, the scheduler and all the other
    controllers run too, and `address` must be one that nodes can reach.
    """
    controllers = "*" if for_kubelets else ",".join(f"{each}-controller" for each in _CONTROLLERS)
    # It points the `kubernetes` Service at `address`, and refuses a loopback address.
    reconciler = "lease" if for_kubelets else "none"
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="leitai-cluster-")))
        token = secrets.token_hex(16)
        _write_credentials(folder, token, address)
        etcd_port, peer_port, api_port = free_ports(3)
        etcd, peer = f"http://{LOOPBACK}:{etcd_port}", f"http://{LOOPBACK}:{peer_port}"
        api = Api(f"https://{address}:{api_port}", folder / "ca.crt", token)
        stack.callback(api.http.close)
        api.write_kubeconfig(folder / "kubeconfig")

        def start(program, options):
            (folder / program).mkdir()
            command = [toolchain.which(program), *options.split()]
            return stack.enter_context(_running(command, folder / program, signal.SIGKILL))

        start(
            "etcd",
            f"--listen-client-urls={etcd} --advertise-client-urls={etcd} --unsafe-no-fsync "
            f"--listen-peer-urls={peer} --initial-advertise-peer-urls={peer} "
            f"--initial-cluster=default={peer}",
        )
        wait_for = start(
            "kube-apiserver",
            f"--etcd-servers={etcd} --bind-address={address} --advertise-address={address} "
            f"--secure-port={api_port} --endpoint-reconciler-type={reconciler} "
            "--kubelet-preferred-address-types=InternalIP "
            "--tls-cert-file=../tls.crt --tls-private-key-file=../tls.key "
            "--authorization-mode=RBAC --token-auth-file=../tokens.csv "
            f"--service-account-issuer={api.url} --service-account-key-file=../tls.key "
            "--service-account-signing-key-file=../tls.key --service-cluster-ip-range=10.96.0.0/16",
        )
        wait_for(lambda: api.http.get("/readyz").raise_for_status(), httpx.HTTPError)
        wait_for = start(
            "kube-controller-manager",
            "--kubeconfig=../kubeconfig --root-ca-file=../ca.crt --secure-port=0 "
            "--leader-elect=false --kube-api-qps=200 --horizontal-pod-autoscaler-sync-period=2s "
            f"--controllers={controllers}",
        )
        made_by_it = "/api/v1/namespaces/default/serviceaccounts/default"
        wait_for(lambda: api.call("GET", made_by_it), ApiError)
        if for_kubelets:
            options = "--kubeconfig=../kubeconfig --secure-port=0 --leader-elect=false"
            start("kube-scheduler", options)
        yield api


def _write_credentials(folder, token, address):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(folder / "ca.crt")
    certificate = authority.issue_cert(address, _API_SERVICE)
    certificate.cert_chain_pems[0].write_to_path(folder / "tls.crt")
    certificate.private_key_pem.write_to_path(folder / "tls.key")
    (folder / "tokens.csv").write_text(f"{token},admin,admin,system:masters\n")
