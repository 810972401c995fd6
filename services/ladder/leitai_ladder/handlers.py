"""Maps each user-facing RPC to its permission check and its handler.

A handler for an entry's owners checks ownership itself, because that needs the entry's row. One
whose response has no fields returns None.
"""

from collections.abc import Callable
from typing import Any

from leitai.v1 import accounts_pb2, entries_pb2, seasons_pb2, site_pb2
from leitai_ladder.accounts import (
    admin,
    authentication,
    codes,
    deletion,
    oidc,
    profiles,
    roster_import,
    teams,
)
from leitai_ladder.context import Caller, Ladder
from leitai_ladder.entries import (
    challenges,
    downloads,
    editing,
    human_games,
    matches,
    moderation,
    uploads,
)
from leitai_ladder.entries import details as entry_details
from leitai_ladder.seasons import boards, creation, final, lifecycle, rating_rebuild, standings
from leitai_ladder.seasons import details as season_details
from leitai_ladder.site import admin_log, announcements, idempotency, settings
from leitai_ladder.work import queue_admin

Check = Callable[[Caller], None]
Handler = Callable[[Ladder, Caller, Any], Any]


def _anyone(caller: Caller) -> None:
    """Allow every caller, signed in or not."""


_entrant: Check = Caller.require_account
_admin: Check = Caller.require_admin

SERVICES = [
    accounts_pb2.DESCRIPTOR.services_by_name["AccountService"],
    site_pb2.DESCRIPTOR.services_by_name["SiteService"],
    seasons_pb2.DESCRIPTOR.services_by_name["SeasonService"],
    entries_pb2.DESCRIPTOR.services_by_name["EntryService"],
]
HANDLERS: dict[str, tuple[Check, Handler]] = {
    "GetSite": (_anyone, profiles.get_site),
    "UpdateSite": (_admin, settings.update_site),
    "SignUp": (_anyone, authentication.sign_up),
    "SignIn": (_anyone, authentication.sign_in),
    "SignInExternally": (_anyone, oidc.sign_in_externally),
    "SignOut": (_anyone, authentication.sign_out),
    "SetPassword": (_anyone, authentication.set_password),
    "CheckCode": (_anyone, codes.check_code),
    "AcceptRules": (_entrant, settings.accept_rules),
    "DeleteAccount": (_entrant, deletion.delete_account),
    "CreateToken": (_entrant, authentication.create_token),
    "ListTokens": (_entrant, authentication.list_tokens),
    "RevokeToken": (_entrant, authentication.revoke_token),
    "RenameTeam": (_entrant, teams.rename_team),
    "InviteToTeam": (_entrant, teams.invite_to_team),
    "JoinTeam": (_entrant, teams.join_team),
    "RemoveMember": (_entrant, teams.remove_member),
    "ListCodes": (_entrant, codes.list_codes),
    "WithdrawCode": (_entrant, codes.withdraw_code),
    "GetAccount": (_admin, admin.get_account),
    "ListAccounts": (_admin, admin.list_accounts),
    "UpdateAccount": (_admin, admin.update_account),
    "ResetPassword": (_admin, admin.reset_password),
    "CreateInvitation": (_admin, admin.create_invitation),
    "ImportRoster": (_admin, roster_import.import_roster),
    "ListAnnouncements": (_anyone, announcements.list_announcements),
    "CreateAnnouncement": (_admin, announcements.create_announcement),
    "DeleteAnnouncement": (_admin, announcements.delete_announcement),
    "GetAdminLog": (_admin, admin_log.get_admin_log),
    "AppendAdminLog": (_admin, admin_log.append_admin_log),
    "BeginForm": (_anyone, idempotency.begin_form),
    "EndForm": (_anyone, idempotency.end_form),
    "ListSeasons": (_anyone, season_details.list_seasons),
    "GetSeason": (_anyone, season_details.get_season),
    "CreateSeason": (_admin, creation.create_season),
    "UpdateSeason": (_admin, lifecycle.update_season),
    "DeleteSeason": (_admin, lifecycle.delete_season),
    "PreviewFinal": (_admin, final.preview_final),
    "MoveSeason": (_admin, lifecycle.move_season),
    "AddBoard": (_admin, boards.add_board),
    "UpdateBoard": (_admin, boards.update_board),
    "GetStandings": (_anyone, standings.get_standings),
    "GetAnchorScores": (_admin, standings.get_anchor_scores),
    "RebuildRatings": (_admin, rating_rebuild.rebuild_ratings),
    "GetQueue": (_admin, queue_admin.get_queue),
    "ResolveJob": (_admin, queue_admin.resolve_job),
    "Submit": (_entrant, uploads.submit),
    "ListEntries": (_entrant, entry_details.list_entries),
    "GetEntry": (_anyone, entry_details.get_entry),
    "UpdateEntry": (_entrant, editing.update_entry),
    "DisqualifyEntry": (_admin, moderation.disqualify_entry),
    "ReinstateEntry": (_admin, moderation.reinstate_entry),
    "MoveEntry": (_admin, moderation.move_entry),
    "GetVersion": (_entrant, entry_details.get_version),
    "PickVersion": (_entrant, editing.pick_version),
    "UnpickVersion": (_entrant, editing.unpick_version),
    "Challenge": (_entrant, challenges.challenge),
    "ListChallenges": (_entrant, challenges.list_challenges),
    "StartHumanGame": (_entrant, human_games.start_human_game),
    "ListHumanGames": (_entrant, human_games.list_human_games),
    "CancelHumanGame": (_entrant, human_games.cancel_human_game),
    "GetHumanSeat": (_entrant, human_games.get_human_seat),
    "ListMatches": (_anyone, matches.list_matches),
    "GetMatch": (_anyone, matches.get_match),
    "Download": (_anyone, downloads.download),
}
EXPENSIVE_RPCS = {"SignUp", "SignIn", "SetPassword", "DeleteAccount", "Submit"}
"""RPCs that any entrant can make slow and large, so they have their own thread pool."""
