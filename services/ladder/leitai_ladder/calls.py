"""Every call that is made for a person: who may make it, and what answers it.

Where a call is for an entry's owners, its function checks that, since it needs the entry.
"""

from collections.abc import Callable
from typing import Any

from leitai.v1 import accounts_pb2, entries_pb2, seasons_pb2, site_pb2
from leitai_ladder.entries import (
    challenges,
    downloads,
    editing,
    matches,
    moderation,
    pages,
    submitting,
)
from leitai_ladder.ladder import Caller, Ladder
from leitai_ladder.people import (
    accounts,
    codes,
    entrants,
    identities,
    importing,
    profiles,
    site,
    teams,
)
from leitai_ladder.people.deleting import delete_account
from leitai_ladder.seasons import boards, course, final, opening, overview, rebuilding, standings
from leitai_ladder.seasons.deleting import delete_season
from leitai_ladder.site import admin_log, announcements, forms
from leitai_ladder.work import queue

Check = Callable[[Caller], None]
Answer = Callable[[Ladder, Caller, Any], Any]


def _anyone(caller: Caller) -> None:
    """Strangers too."""


_entrant: Check = Caller.require_account
_admin: Check = Caller.require_admin

SERVICES = [
    accounts_pb2.DESCRIPTOR.services_by_name["AccountService"],
    site_pb2.DESCRIPTOR.services_by_name["SiteService"],
    seasons_pb2.DESCRIPTOR.services_by_name["SeasonService"],
    entries_pb2.DESCRIPTOR.services_by_name["EntryService"],
]
CALLS: dict[str, tuple[Check, Answer]] = {
    "GetSite": (_anyone, profiles.get_site),
    "UpdateSite": (_admin, site.update_site),
    "SignUp": (_anyone, accounts.sign_up),
    "SignIn": (_anyone, accounts.sign_in),
    "SignInExternally": (_anyone, identities.sign_in_externally),
    "SignOut": (_anyone, accounts.sign_out),
    "SetPassword": (_anyone, accounts.set_password),
    "CheckCode": (_anyone, codes.check_code),
    "AcceptRules": (_entrant, site.accept_rules),
    "DeleteAccount": (_entrant, delete_account),
    "CreateToken": (_entrant, accounts.create_token),
    "ListTokens": (_entrant, accounts.list_tokens),
    "RevokeToken": (_entrant, accounts.revoke_token),
    "RenameTeam": (_entrant, teams.rename_team),
    "InviteToTeam": (_entrant, teams.invite_to_team),
    "JoinTeam": (_entrant, teams.join_team),
    "RemoveMember": (_entrant, teams.remove_member),
    "ListCodes": (_entrant, codes.list_codes),
    "WithdrawCode": (_entrant, codes.withdraw_code),
    "GetAccount": (_admin, entrants.get_account),
    "ListAccounts": (_admin, entrants.list_accounts),
    "UpdateAccount": (_admin, entrants.update_account),
    "ResetPassword": (_admin, entrants.reset_password),
    "CreateInvitation": (_admin, entrants.create_invitation),
    "ImportRoster": (_admin, importing.import_roster),
    "ListAnnouncements": (_anyone, announcements.list_announcements),
    "CreateAnnouncement": (_admin, announcements.create_announcement),
    "DeleteAnnouncement": (_admin, announcements.delete_announcement),
    "GetAdminLog": (_admin, admin_log.get_admin_log),
    "AppendAdminLog": (_admin, admin_log.append_admin_log),
    "BeginForm": (_anyone, forms.begin_form),
    "EndForm": (_anyone, forms.end_form),
    "ListSeasons": (_anyone, overview.list_seasons),
    "GetSeason": (_anyone, overview.get_season),
    "CreateSeason": (_admin, opening.create_season),
    "UpdateSeason": (_admin, course.update_season),
    "DeleteSeason": (_admin, delete_season),
    "PreviewFinal": (_admin, final.preview_final),
    "MoveSeason": (_admin, course.move_season),
    "AddBoard": (_admin, boards.add_board),
    "UpdateBoard": (_admin, boards.update_board),
    "GetStandings": (_anyone, standings.get_standings),
    "GetAnchorScores": (_admin, standings.get_anchor_scores),
    "RebuildRatings": (_admin, rebuilding.rebuild_ratings),
    "GetQueue": (_admin, queue.get_queue),
    "ResolveJob": (_admin, queue.resolve_job),
    "Submit": (_entrant, submitting.submit),
    "ListEntries": (_entrant, pages.list_entries),
    "GetEntry": (_anyone, pages.get_entry),
    "UpdateEntry": (_entrant, editing.update_entry),
    "DisqualifyEntry": (_admin, moderation.disqualify_entry),
    "ReinstateEntry": (_admin, moderation.reinstate_entry),
    "MoveEntry": (_admin, moderation.move_entry),
    "GetVersion": (_entrant, pages.get_version),
    "PickVersion": (_entrant, editing.pick_version),
    "UnpickVersion": (_entrant, editing.unpick_version),
    "Challenge": (_entrant, challenges.challenge),
    "ListChallenges": (_entrant, challenges.list_challenges),
    "ListMatches": (_anyone, matches.list_matches),
    "GetMatch": (_anyone, matches.get_match),
    "Download": (_anyone, downloads.download),
}
COSTLY = {"SignUp", "SignIn", "SetPassword", "DeleteAccount", "Submit"}
"""Any entrant can make these take much time and memory, so they queue apart from the rest."""
