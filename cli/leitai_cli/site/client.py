"""A typed client for a ladder's HTTP API, which also looks up seasons and accounts by name."""

import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeVar

import msgspec
from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message
from msgspec import Struct

from leitai.v1 import accounts_pb2 as accounts
from leitai.v1 import entries_pb2 as entries
from leitai.v1 import seasons_pb2 as seasons
from leitai.v1 import site_pb2 as site
from leitai_core.errors import Blame, LeitaiError
from leitai_core.game.names import normal_name, shell_word
from leitai_core.local.sites.connection import Connection

_PAGE = 1000
_Page = TypeVar("_Page", bound=Message)
_Item = TypeVar("_Item")


class Game(Struct):
    game: str
    version: str
    release_digest: str
    engine_digest: str


class LadderClient(Connection):
    def about(self) -> accounts.GetSiteResponse:
        about = self.call(accounts.GetSiteResponse, "GET /site")
        if not about.HasField("site"):
            raise self.not_a_ladder()
        return about

    def me(self) -> accounts.Account:
        if not (about := self.about()).HasField("account"):
            raise self.signed_out()
        return about.account

    def update_site(self, settings: list[str]) -> accounts.Site:
        fields = {"site": read_settings(settings, accounts.Site)}
        return self.call(accounts.UpdateSiteResponse, "PATCH /site", fields).site

    def sign_in(self, name: str, password: str) -> str:
        fields = {"name": name, "password": password}
        return self.call(accounts.SignInResponse, "POST /session", fields).session

    def sign_out(self) -> None:
        self.call(accounts.SignOutResponse, "DELETE /session")

    def create_token(self, label: str) -> str:
        return self.call(accounts.CreateTokenResponse, "POST /tokens", {"label": label}).secret

    def list_accounts(self, search: str = "") -> Iterator[accounts.Account]:
        kind = accounts.ListAccountsResponse
        return self._paged(kind, "GET /accounts", {"search": search}, lambda page: page.accounts)

    def account(self, name: str) -> accounts.Account:
        for account in self.list_accounts(name):
            if account.name.lower() == name.lower():
                return account
        message = f"There is no account {name}. See `leitai admin account list`."
        raise LeitaiError("ACCOUNT_UNKNOWN", message, Blame.MISSING)

    def update_account(self, name: str, settings: list[str]) -> accounts.Account:
        fields = read_settings(settings, accounts.UpdateAccountRequest)
        route = f"PATCH /accounts/{self.account(name).id}"
        return self.call(accounts.UpdateAccountResponse, route, fields).account

    def reset_password(self, name: str) -> str:
        """Reset an account's password, and return the link at which to set a new one."""
        route = f"POST /accounts/{self.account(name).id}/reset"
        return self.welcome_link(self.call(accounts.ResetPasswordResponse, route).code)

    def welcome_link(self, code: str) -> str:
        return f"{self.site}/welcome/{code}" if code else ""

    def invite(self, uses: int) -> str:
        made = self.call(accounts.CreateInvitationResponse, "POST /invitations", {"uses": uses})
        return f"{self.site}/sign-up?invitation={made.code}"

    def import_roster(self, csv: bytes, **fields: object) -> accounts.ImportRosterResponse:
        return self.call(accounts.ImportRosterResponse, "POST /roster", fields, csv)

    def announce(self, text: str) -> site.Announcement:
        route, fields = "POST /announcements", {"text": text}
        return self.call(site.CreateAnnouncementResponse, route, fields).announcement

    def admin_log(self, limit: int) -> list[site.AdminAction]:
        return list(self.call(site.GetAdminLogResponse, "GET /log", {"limit": limit}).actions)

    def every_entry(self, which: str) -> Iterator[entries.Entry]:
        fields = {"season_id": self.season(which).season.id, "every_team": True}
        kind = entries.ListEntriesResponse
        return self._paged(kind, "GET /entries", fields, lambda page: page.entries)

    def moderate(self, entry: int, action: str, **fields: str) -> entries.Entry:
        """Apply `action`: "disqualify", "reinstate" or "move", whose responses have one shape."""
        return self.call(entries.MoveEntryResponse, f"POST /entries/{entry}/{action}", fields).entry

    def games(self) -> list[Game]:
        try:
            return msgspec.convert(self.document("GET /games").get("games"), list[Game])
        except msgspec.ValidationError:
            raise self.not_a_ladder() from None

    def publish(self, archive: bytes) -> Game:
        try:
            return msgspec.convert(self.document("POST /games", upload=archive).get("game"), Game)
        except msgspec.ValidationError:
            raise self.not_a_ladder() from None

    def list_seasons(self, game: str | None = None) -> list[seasons.Season]:
        fields = {"game": game and normal_name(game)}
        return list(self.call(seasons.ListSeasonsResponse, "GET /seasons", fields).seasons)

    def season(self, which: str) -> seasons.GetSeasonResponse:
        return self.call(seasons.GetSeasonResponse, f"GET {self._season_path(which)}")

    def create_season(self, game: str, settings: list[str]) -> seasons.Season:
        fields = {
            "game": normal_name(game),
            "settings": read_settings(settings, seasons.SeasonSettings),
        }
        return self.call(seasons.CreateSeasonResponse, "POST /seasons", fields).season

    def update_season(self, which: str, settings: list[str]) -> seasons.Season:
        fields = {"settings": read_settings(settings, seasons.SeasonSettings)}
        route = f"PATCH {self._season_path(which)}"
        return self.call(seasons.UpdateSeasonResponse, route, fields).season

    def move_season(self, which: str, state: str, **final: object) -> seasons.Season:
        route = f"POST {self._season_path(which)}/move"
        return self.call(seasons.MoveSeasonResponse, route, {"state": state, **final}).season

    def preview_final(self, which: str, **final: object) -> seasons.PreviewFinalResponse:
        route = f"GET {self._season_path(which)}/final"
        return self.call(seasons.PreviewFinalResponse, route, final)

    def delete_season(self, which: str) -> None:
        self.call(seasons.DeleteSeasonResponse, f"DELETE {self._season_path(which)}")

    def rebuild(self, which: str, store: bool) -> seasons.RebuildRatingsResponse:
        route = f"POST {self._season_path(which)}/rebuild"
        return self.call(seasons.RebuildRatingsResponse, route, {"store": store})

    def standings(self, which: str, table: str | None) -> Iterator[seasons.Standing]:
        route = f"GET {self._season_path(which)}/standings"
        kind = seasons.GetStandingsResponse
        return self._paged(kind, route, {"table": table}, lambda page: page.standings)

    def standings_csv(self, which: str, table: str | None) -> Iterator[bytes]:
        return self.download(f"GET {self._season_path(which)}/standings.csv", {"table": table})

    def anchors_csv(self, which: str) -> Iterator[bytes]:
        return self.download(f"GET {self._season_path(which)}/anchors.csv")

    def sources(self, which: str) -> Iterator[bytes]:
        return self.download(f"GET {self._season_path(which)}/sources")

    def add_board(self, which: str, board: bytes, state: str) -> seasons.SeasonBoard:
        route = f"POST {self._season_path(which)}/boards"
        return self.call(seasons.AddBoardResponse, route, {"state": state}, board).board

    def update_board(self, which: str, name: str, state: str) -> seasons.SeasonBoard:
        for board in self.season(which).boards:
            if board.name == name:
                route = f"PATCH /boards/{board.id}"
                return self.call(seasons.UpdateBoardResponse, route, {"state": state}).board
        command = f"leitai admin board list {shell_word(which)}"
        message = f"The season has no board {name}. See `{command}`."
        raise LeitaiError("BOARD_UNKNOWN", message, Blame.MISSING)

    def queue(self) -> seasons.GetQueueResponse:
        return self.call(seasons.GetQueueResponse, "GET /queue")

    def resolve(self, job: int, action: str, whole_season: bool) -> None:
        fields = {"action": action, "whole_season": whole_season}
        self.call(seasons.ResolveJobResponse, f"POST /jobs/{job}/resolve", fields)

    def submit(self, season: int, entry: str | None, name: str, data: bytes) -> entries.Version:
        route, fields = f"POST /seasons/{season}/versions", {"entry": entry, "file_name": name}
        return self.call(entries.SubmitResponse, route, fields, data).version

    def version(self, version: int) -> entries.GetVersionResponse:
        return self.call(entries.GetVersionResponse, f"GET /versions/{version}")

    def _paged(
        self,
        kind: type[_Page],
        route: str,
        fields: Mapping[str, object],
        items_of: Callable[[_Page], Sequence[_Item]],
    ) -> Iterator[_Item]:
        for offset in itertools.count(0, _PAGE):
            items = items_of(self.call(kind, route, {**fields, "offset": offset, "limit": _PAGE}))
            yield from items
            if len(items) < _PAGE:
                return

    def _season_path(self, which: str) -> str:
        """Resolve a season's id, or a game's name: its unclosed season, or else its last."""
        if which.isascii() and which.isdigit():
            return f"/seasons/{which}"
        every = self.list_seasons(which) if which else []
        live = [each for each in every if each.state != "closed"] or every[:1]
        if not live:
            message = f"There is no season of {which!r}. See `leitai admin season list`."
            raise LeitaiError("SEASON_UNKNOWN", message, Blame.MISSING)
        return f"/seasons/{single_season(live, 'Give its id').id}"


def single_season(candidates: list[seasons.Season], remedy: str) -> seasons.Season:
    if len(candidates) > 1:
        named = ", ".join(f"{each.id} ({each.settings.name})" for each in candidates)
        raise LeitaiError("WHICH_SEASON", f"Which season? {remedy}: {named}.")
    return candidates[0]


_BOOLEANS = {"true": True, "yes": True, "false": False, "no": False}


def read_settings(given: list[str], kind: type[Message]) -> dict[str, object]:
    """Parse KEY=VALUE arguments as the optional fields of the message type `kind`."""
    types = {field.name: field.type for field in kind.DESCRIPTOR.fields if field.has_presence}
    settings: dict[str, object] = {}
    for each in given:
        typed, equals, value = each.partition("=")
        key = typed.replace("-", "_")
        if not equals or key not in types:
            raise _bad(f"{each!r} is no setting. Write KEY=VALUE, with one of: {', '.join(types)}.")
        settings[key] = _value(key, types[key], value)
    return settings


def _value(key: str, kind: int, text: str) -> object:
    if kind == FieldDescriptor.TYPE_STRING:
        return text
    if kind == FieldDescriptor.TYPE_BOOL:
        if text.lower() not in _BOOLEANS:
            raise _bad(f"{key} cannot be {text!r}. Give true or false.")
        return _BOOLEANS[text.lower()]
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise _bad(f"{key} cannot be {text!r}. Give a whole number of up to 9 digits.")
    return int(text)


def _bad(message: str) -> LeitaiError:
    return LeitaiError("BAD_SETTING", message)
