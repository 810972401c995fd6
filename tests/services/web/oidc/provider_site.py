"""What the test provider leaves to its operator: its people, its client and its sign-in form."""

from django.contrib.auth.models import User
from django.http import HttpResponse, HttpResponseRedirect
from django.urls import include, path
from django.views import View
from oauth2_provider.exceptions import OAuthToolkitError
from oauth2_provider.models import Application
from oauth2_provider.oauth2_validators import OAuth2Validator
from oauth2_provider.views.mixins import OAuthLibMixin

PEOPLE = {}
"""Their claims, by subject. With "userinfo_only", the ID token has none but the subject."""
_FORM = '<form method="post"><input name="subject" aria-label="Subject"><button>Authorize</button>'


def register_client(client_id, secret):
    Application.objects.create(
        client_id=client_id,
        client_secret=secret,
        hash_client_secret=False,
        client_type=Application.CLIENT_CONFIDENTIAL,
        authorization_grant_type=Application.GRANT_AUTHORIZATION_CODE,
        algorithm=Application.RS256_ALGORITHM,
        # On loopback, any port matches.
        redirect_uris="http://127.0.0.1/sign-in/oidc/callback",
    )


class Validator(OAuth2Validator):
    def get_oidc_claims(self, token, token_handler, request):
        claims = self.get_userinfo_claims(request)
        return {"sub": claims["sub"]} if claims.get("userinfo_only") else claims

    def get_userinfo_claims(self, request):
        return dict(PEOPLE[request.user.username])


class Authorize(OAuthLibMixin, View):
    def get(self, request):
        return HttpResponse(_FORM)

    def post(self, request):
        scopes, credentials = self.validate_authorization_request(request)
        subject = request.POST["subject"]
        request.user, _ = User.objects.get_or_create(username=subject)
        try:
            url, *_ = self.create_authorization_response(
                request, " ".join(scopes), credentials, allow=bool(subject)
            )
        except OAuthToolkitError as denial:
            url = self.error_response(denial)[1]["url"]
        return HttpResponseRedirect(url)


urlpatterns = [
    path("o/authorize/", Authorize.as_view()),
    path("o/", include("oauth2_provider.urls")),
]
