"""Says what goes with an account that changes its team."""

from leitai.v1.accounts_pb2 import Account
from leitai.v1.entries_pb2 import ListEntriesRequest
from leitai_web.visit import Visit


async def effects_of_moving(visit: Visit, account: Account) -> list[str]:
    """Empty for someone who is alone, with no bots."""
    is_own = account.id == (await visit.greet()).account.id
    request = ListEntriesRequest(account_id=0 if is_own else account.id)
    listed = await visit.ladder.ask(visit.ladder.entries.ListEntries, request)
    team, person = account.team, "you" if is_own else account.name
    goes, stays = list[str](), list[str]()
    for entry in (each for each in listed.entries if each.team_id == team.id):
        is_theirs = len(team.members) == 1 or entry.brought_by == account.id
        (goes if is_theirs else stays).append(entry.name)
    effects = []
    if goes:
        effects.append(f"These bots go with {person}, with their sources: {', '.join(goes)}.")
    if stays:
        effects.append(
            f"These stay behind, and {person} can no longer open them: {', '.join(stays)}."
        )
    if others := [name for name in team.members if name != account.name]:
        effects.append(f"The team {team.name} goes on with {', '.join(others)}.")
    return effects
