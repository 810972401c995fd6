"""The API's route table, a stable public interface. A test checks the manual against it."""

from leitai.v1 import accounts_pb2 as accounts
from leitai.v1 import entries_pb2 as entries
from leitai.v1 import seasons_pb2 as seasons
from leitai.v1 import site_pb2 as site
from leitai_web import actions, bodies
from leitai_web.api import games
from leitai_web.api.calls import Call, Upload
from leitai_web.context import Access, Route
from leitai_web.files import downloads

PREFIX = "/api/v1"
_ANYONE, _ENTRANTS, _OWNERS, _ADMINS = Access
_ROSTER = Upload(accounts.ImportRosterRequest, "csv", _ADMINS, bodies.ROSTER_BYTES)
_BOARD = Upload(seasons.AddBoardRequest, "board", _ADMINS, bodies.BOARD_BYTES)
_BOT = Upload(entries.SubmitRequest, "data", _ENTRANTS, bodies.bot_bytes)
_RETRACTION = Call(site.DeleteAnnouncementRequest)
_DELETION = Call(accounts.DeleteAccountRequest, actions.delete_account)
_HUMAN_GAMES = "/seasons/{season_id}/human-games"

ROUTES = (
    Route("GET", "/site", _ANYONE, Call(accounts.GetSiteRequest)),
    Route("PATCH", "/site", _ADMINS, Call(accounts.UpdateSiteRequest)),
    Route("POST", "/rules/accept", _ENTRANTS, Call(accounts.AcceptRulesRequest)),
    Route("GET", "/announcements", _ANYONE, Call(site.ListAnnouncementsRequest)),
    Route("POST", "/announcements", _ADMINS, Call(site.CreateAnnouncementRequest)),
    Route("DELETE", "/announcements/{announcement_id}", _ADMINS, _RETRACTION),
    Route("GET", "/log", _ADMINS, Call(site.GetAdminLogRequest)),
    Route("POST", "/accounts", _ANYONE, Call(accounts.SignUpRequest, actions.sign_up)),
    Route("POST", "/session", _ANYONE, Call(accounts.SignInRequest, actions.sign_in)),
    Route("DELETE", "/session", _ANYONE, Call(accounts.SignOutRequest)),
    Route("POST", "/password", _ANYONE, Call(accounts.SetPasswordRequest, actions.set_password)),
    Route("GET", "/tokens", _ENTRANTS, Call(accounts.ListTokensRequest)),
    Route("POST", "/tokens", _ENTRANTS, Call(accounts.CreateTokenRequest)),
    Route("DELETE", "/tokens/{token_id}", _OWNERS, Call(accounts.RevokeTokenRequest)),
    Route("PATCH", "/team", _ENTRANTS, Call(accounts.RenameTeamRequest)),
    Route("POST", "/team/invitations", _ENTRANTS, Call(accounts.InviteToTeamRequest)),
    Route("POST", "/team/join", _ENTRANTS, Call(accounts.JoinTeamRequest)),
    Route("POST", "/team/remove", _ENTRANTS, Call(accounts.RemoveMemberRequest)),
    Route("GET", "/codes", _ENTRANTS, Call(accounts.ListCodesRequest)),
    Route("DELETE", "/codes/{code_id}", _OWNERS, Call(accounts.WithdrawCodeRequest)),
    Route("GET", "/accounts", _ADMINS, Call(accounts.ListAccountsRequest)),
    Route("GET", "/accounts/{account_id}", _ADMINS, Call(accounts.GetAccountRequest)),
    Route("DELETE", "/accounts/{account_id}", _OWNERS, _DELETION),
    Route("PATCH", "/accounts/{account_id}", _ADMINS, Call(accounts.UpdateAccountRequest)),
    Route("POST", "/accounts/{account_id}/reset", _ADMINS, Call(accounts.ResetPasswordRequest)),
    Route("POST", "/invitations", _ADMINS, Call(accounts.CreateInvitationRequest)),
    Route("POST", "/roster", _ADMINS, _ROSTER),
    Route("GET", "/games", _ANYONE, games.list_games),
    Route("POST", "/games", _ADMINS, games.publish_game),
    # The longer path comes first, since a game's name may hold a slash.
    Route("GET", "/games/{game}/rules", _ANYONE, games.get_rules),
    Route("GET", "/games/{game}", _ANYONE, games.get_game),
    Route("GET", "/releases", _ANYONE, games.list_releases),
    Route("GET", "/releases/{release_digest}", _ANYONE, games.get_release),
    Route("GET", "/releases/{release_digest}/starters/{language}", _ANYONE, games.get_starter),
    Route("GET", "/seasons", _ANYONE, Call(seasons.ListSeasonsRequest)),
    Route("POST", "/seasons", _ADMINS, Call(seasons.CreateSeasonRequest)),
    Route("GET", "/seasons/{season_id}", _ANYONE, Call(seasons.GetSeasonRequest)),
    Route("PATCH", "/seasons/{season_id}", _ADMINS, Call(seasons.UpdateSeasonRequest)),
    Route("DELETE", "/seasons/{season_id}", _ADMINS, Call(seasons.DeleteSeasonRequest)),
    Route("GET", "/seasons/{season_id}/final", _ADMINS, Call(seasons.PreviewFinalRequest)),
    Route("POST", "/seasons/{season_id}/move", _ADMINS, Call(seasons.MoveSeasonRequest)),
    Route("POST", "/seasons/{season_id}/rebuild", _ADMINS, Call(seasons.RebuildRatingsRequest)),
    Route("GET", "/seasons/{season_id}/standings", _ANYONE, Call(seasons.GetStandingsRequest)),
    downloads.STANDINGS,
    Route("GET", "/seasons/{season_id}/anchors", _ADMINS, Call(seasons.GetAnchorScoresRequest)),
    downloads.ANCHORS,
    downloads.SOURCES,
    Route("POST", "/seasons/{season_id}/boards", _ADMINS, _BOARD),
    Route("PATCH", "/boards/{board_id}", _ADMINS, Call(seasons.UpdateBoardRequest)),
    downloads.BOARD,
    Route("POST", "/seasons/{season_id}/versions", _ENTRANTS, _BOT),
    Route("GET", "/versions/{version_id}", _OWNERS, Call(entries.GetVersionRequest)),
    Route("POST", "/versions/{version_id}/pick", _OWNERS, Call(entries.PickVersionRequest)),
    Route("DELETE", "/versions/{version_id}/pick", _OWNERS, Call(entries.UnpickVersionRequest)),
    downloads.SOURCE,
    Route("GET", "/entries", _ENTRANTS, Call(entries.ListEntriesRequest)),
    Route("GET", "/entries/{entry_id}", _ANYONE, Call(entries.GetEntryRequest)),
    Route("PATCH", "/entries/{entry_id}", _OWNERS, Call(entries.UpdateEntryRequest)),
    Route("POST", "/entries/{entry_id}/move", _ADMINS, Call(entries.MoveEntryRequest)),
    Route("POST", "/entries/{entry_id}/disqualify", _ADMINS, Call(entries.DisqualifyEntryRequest)),
    Route("POST", "/entries/{entry_id}/reinstate", _ADMINS, Call(entries.ReinstateEntryRequest)),
    Route("GET", "/entries/{entry_id}/challenges", _OWNERS, Call(entries.ListChallengesRequest)),
    Route("POST", "/entries/{entry_id}/challenges", _OWNERS, Call(entries.ChallengeRequest)),
    Route("GET", _HUMAN_GAMES, _ENTRANTS, Call(entries.ListHumanGamesRequest)),
    Route("POST", _HUMAN_GAMES, _ENTRANTS, Call(entries.StartHumanGameRequest)),
    Route("POST", "/matches/{match_id}/cancel", _OWNERS, Call(entries.CancelHumanGameRequest)),
    Route("GET", "/matches", _ANYONE, Call(entries.ListMatchesRequest)),
    Route("GET", "/matches/{match_id}", _ANYONE, Call(entries.GetMatchRequest)),
    downloads.REPLAY,
    downloads.LOG,
    Route("GET", "/queue", _ADMINS, Call(seasons.GetQueueRequest)),
    Route("POST", "/jobs/{job_id}/resolve", _ADMINS, Call(seasons.ResolveJobRequest)),
)
