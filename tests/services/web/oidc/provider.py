"""A real OpenID Connect provider on loopback: Django OAuth Toolkit.

It checks the client's secret, the redirect URI and PKCE, and shares no code with Authlib.
"""

import asyncio
import contextlib
import threading

import django
import httpx
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from django.conf import settings
from django.core.management import call_command
from django.core.servers.basehttp import ThreadedWSGIServer, WSGIRequestHandler
from django.core.wsgi import get_wsgi_application

from leitai_web.settings import Oidc

CLIENT_ID, SECRET = "ladder", "the-clients-secret"


class Provider:
    def __init__(self, issuer, people):
        self.issuer, self._people = issuer, people

    def settings(self, **given):
        usual = {"issuer": self.issuer, "client_id": CLIENT_ID, "client_secret": SECRET}
        return Oidc(**usual | {"label": "Campus ID"} | given)

    def add(self, subject, **claims):
        """By default, with the verified address SUBJECT@uni.example."""
        usual = {"sub": subject, "email": f"{subject}@uni.example", "email_verified": True}
        self._people[subject] = usual | claims

    async def answer(self, url, subject="", **claims):
        """Sign in at its form, or with no subject deny. Gives the path of the site's callback."""
        self.add(subject, **claims)
        options = {"data": {"subject": subject}, "trust_env": False, "verify": False, "timeout": 60}
        sent = await asyncio.to_thread(httpx.post, url, **options)
        return httpx.URL(sent.headers["location"]).raw_path.decode()


@contextlib.contextmanager
def run_provider(folder):
    """Once in a process, since Django's settings are global."""
    _set_up_django(folder)
    # Its models cannot be imported sooner.
    from tests.services.web.oidc import provider_site

    provider_site.register_client(CLIENT_ID, SECRET)
    with ThreadedWSGIServer(("127.0.0.1", 0), WSGIRequestHandler) as server:
        server.set_app(get_wsgi_application())
        thread = threading.Thread(target=server.serve_forever, args=[0.01])
        thread.start()
        try:
            # By another name than the site's, so that a browser takes it for another site.
            yield Provider(f"http://localhost:{server.server_port}/o", provider_site.PEOPLE)
        finally:
            server.shutdown()
            thread.join()


def _set_up_django(folder):
    key = rsa.generate_private_key(65537, 2048).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    settings.configure(
        SECRET_KEY="for tests",
        ALLOWED_HOSTS=["localhost"],
        ROOT_URLCONF="tests.services.web.oidc.provider_site",
        LOGGING_CONFIG=None,
        INSTALLED_APPS=["django.contrib.auth", "django.contrib.contenttypes", "oauth2_provider"],
        MIGRATION_MODULES=dict.fromkeys(("auth", "contenttypes", "oauth2_provider")),
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": folder / "db"}},
        OAUTH2_PROVIDER={
            "OIDC_ENABLED": True,
            "OIDC_RSA_PRIVATE_KEY": key.decode(),
            "PKCE_REQUIRED": True,
            "SCOPES": {name: name for name in ("openid", "email", "profile")},
            "OAUTH2_VALIDATOR_CLASS": "tests.services.web.oidc.provider_site.Validator",
        },
    )
    django.setup()
    call_command("migrate", run_syncdb=True, verbosity=0)
