"""Visitors who sign in through the provider."""

import httpx

from tests.services.web.visiting import Page


class Visitor:
    """One browser's cookies."""

    def __init__(self, site, provider, session=""):
        self.site, self.provider, self.cookies = site, provider, httpx.Cookies()
        if session:
            self.cookies.set("leitai_session", session, "127.0.0.1")

    async def send(self, method, path, **given):
        response = await self.site.send(method, path, cookies=self.cookies, **given)
        self.cookies.extract_cookies(response)
        return response

    async def get(self, path):
        return await self.send("GET", path)

    async def begin(self, **query):
        """Gives the provider's URL."""
        return httpx.URL(
            (await self.send("GET", "/sign-in/oidc", params=query)).headers["location"]
        )

    async def begin_connecting(self):
        proof = Page(await self.get("/account")).fields["proof"]
        leaving = await self.send("POST", "/account/oidc", data={"proof": proof})
        return leaving.headers["refresh"].partition("url=")[2]

    async def sign_in(self, subject, query=None, **claims):
        return await self.get(
            await self.provider.answer(await self.begin(**query or {}), subject, **claims)
        )

    async def connect(self, subject):
        return await self.get(await self.provider.answer(await self.begin_connecting(), subject))

    async def name(self):
        """Whom it is signed in as, if anyone."""
        greeting = await self.site.api("GET", "/site", self.cookies.get("leitai_session"))
        return greeting.json().get("account", {}).get("name")
