"""The objects that Discord sends, with the fields that its API requires."""

import discord

from tests.chat.fakes.common import ADMIN, NAMES

ME, GUILD, CHANNEL, THREAD, MODERATORS = range(800000000000001, 800000000000006)
NOW = "2026-01-01T00:00:00+00:00"
EVERYONE = discord.Permissions(563224831446080 | 1 << 31)  # the bot's needs, and slash commands


def dm_with(who):
    return who + 10**14 * 2


def is_dm(place):
    return place not in (CHANNEL, THREAD)


def user(who):
    return {
        "id": str(who),
        "username": "memebot" if who == ME else f"member{who % 10}",
        "global_name": NAMES.get(who),
        "discriminator": "0",
        "avatar": None,
        "primary_guild": None,
        "public_flags": 0,
        "flags": 0,
        "bot": who == ME,
    }


def rights(who):
    return EVERYONE | discord.Permissions(manage_messages=who == ADMIN)


def member(who):
    roles = [str(MODERATORS)] if who == ADMIN else []
    fields = {"roles": roles, "joined_at": NOW, "flags": 0, "deaf": False, "mute": False}
    return {"user": user(who), **fields}


def channel(place):
    if is_dm(place):
        return {"id": str(place), "type": 1, "flags": 0, "recipients": [user(place - dm_with(0))]}
    common = {"id": str(place), "guild_id": str(GUILD), "name": "memes", "flags": 0}
    if place == CHANNEL:
        return common | {"type": 0, "position": 0, "permission_overwrites": []}
    metadata = {"archived": False, "auto_archive_duration": 60, "archive_timestamp": NOW}
    counts = {"message_count": 0, "member_count": 1, "thread_metadata": metadata}
    return common | {"type": 11, "parent_id": str(CHANNEL), "owner_id": str(ADMIN), **counts}


def guild(joined_at=NOW):
    def role(number, permissions):
        return {"id": str(number), "name": "role", "permissions": str(permissions.value)}

    return {
        "id": str(GUILD),
        "name": "Friends",
        "owner_id": "1",
        "unavailable": False,
        "member_count": 4,
        "roles": [role(GUILD, EVERYONE), role(MODERATORS, rights(ADMIN))],
        "members": [member(ME) | {"joined_at": joined_at}],
        "channels": [channel(CHANNEL)],
        "threads": [channel(THREAD)],
    }


def own_user():
    return user(ME) | {"locale": "en-US", "mfa_enabled": False}


def application():
    counts = ("guild", "user_install", "user_authorization")
    unset = ("icon", "type", "team", "interactions_endpoint_url")
    return {
        **{"id": str(ME), "name": "memebot", "description": "", "owner": user(ADMIN)},
        **{"verify_key": "", "flags": 0, "flags_new": "0", "explicit_content_filter": 0},
        **{"bot_public": True, "bot_require_code_grant": False},
        **{"redirect_uris": [], "eligible_oauth2_scopes": []},
        **{f"approximate_{name}_count": 1 for name in counts},
        **dict.fromkeys([*unset, "role_connections_verification_url"]),
    }


def message(number, place, who, content="", **fields):
    lists = {
        key: [] for key in ("mentions", "mention_roles", "attachments", "embeds", "components")
    }
    flags = {"flags": 0, "pinned": False, "mention_everyone": False, "tts": False}
    times = {"timestamp": NOW, "edited_timestamp": None}
    identity = {"id": str(number), "channel_id": str(place), "author": user(who), "type": 0}
    return {**identity, "content": content, **lists, **flags, **times, **fields}


def in_guild(place, who):
    return {} if is_dm(place) else {"guild_id": str(GUILD), "member": member(who)}
