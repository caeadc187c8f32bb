"""Turns Discord's messages, interactions and reactions into neutral events."""

import re
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

import discord

from bot.adapters.discord.attachments import pictures_in
from bot.events import (
    Attachment,
    Chat,
    PollVote,
    ReactionsCleared,
    ReactionToggled,
    Request,
    split_command,
)
from bot.features import COMMANDS

CUSTOM_EMOJI = re.compile(r"<a?(:\w+:)([0-9]+)>")
Source = discord.Message | discord.Interaction
Cleared = discord.RawReactionClearEvent | discord.RawReactionClearEmojiEvent


@dataclass
class Context:
    source: Source
    thinking: bool = False  # a public "is thinking…" waits for the answer


def chat_of(guild: int | None, channel: int | None) -> Chat:
    return Chat("discord", f"{guild or '@me'}/{channel}", private=guild is None)


def read_message(message: discord.Message, me: discord.ClientUser) -> Request | None:
    if message.author.bot or message.is_system():
        return None
    # A reply with its ping on counts among `mentions`, but only a typed mention asks for a meme.
    typed, mentions = re.subn(rf"<@!?{me.id}>", "", message.content)
    addressed = bool(mentions) or message.guild is None
    pictures = pictures_in(message, only_photos=not addressed)
    if not addressed and not pictures:
        return None
    command, text = split_command(typed if addressed else "")
    if not command and text.lower() in COMMANDS:
        command, text = text.lower(), ""
    reference = message.reference if message.type is discord.MessageType.reply else None
    replied = reference.resolved if reference else None
    if not pictures and isinstance(replied, discord.Message) and replied.author.id != me.id:
        pictures = pictures_in(replied)
    return _request(
        message,
        message.author,
        command=command,
        text=text,
        pictures=pictures,
        subject=str(reference.message_id) if reference else None,
        addressed=addressed,
    )


def read_command(
    interaction: discord.Interaction,
    command: str,
    text: str = "",
    pictures: tuple[Attachment, ...] = (),
    subject: str | None = None,
) -> Request:
    return _request(
        interaction,
        interaction.user,
        command=command,
        text=text,
        pictures=pictures,
        subject=subject,
    )


def read_press(interaction: discord.Interaction) -> Request | None:
    """A form that a button opened counts as a press of it, with the typed text."""
    kinds = (discord.InteractionType.component, discord.InteractionType.modal_submit)
    if interaction.type not in kinds or not interaction.message:
        return None
    command, text = split_command(_data(interaction)["custom_id"])
    for label in _data(interaction).get("components", []):
        text = label["component"]["value"]
    subject = str(interaction.message.id)
    return _request(
        interaction, interaction.user, command=command, text=text, subject=subject, pressed=True
    )


def read_reaction(client: discord.Client, event: discord.RawReactionActionEvent) -> ReactionToggled:
    return ReactionToggled(
        _chat_by_id(client, event),
        str(event.message_id),
        str(event.user_id),
        emoji_of(event.emoji),
        added=event.event_type == "REACTION_ADD",
        burst=event.burst,
    )


def read_poll_vote(event: discord.RawPollVoteActionEvent, added: bool) -> PollVote:
    poll, member, answer = map(str, (event.message_id, event.user_id, event.answer_id))
    return PollVote("discord", poll, member, answer, added)


def read_arrival(guild: discord.Guild) -> Request | None:
    """Also of a bot that was added while it was down. `Deliveries` remembers it for longer."""
    joined = guild.me and guild.me.joined_at
    if not joined or discord.utils.utcnow() - joined > timedelta(days=1):
        return None
    for channel in filter(None, [guild.system_channel, *guild.text_channels]):
        if channel.permissions_for(guild.me).send_messages:
            chat = chat_of(guild.id, channel.id)
            return Request(f"joined {joined}", chat, "", "joined", addressed=False, scheduled=True)
    return None


def read_clearing(client: discord.Client, event: Cleared) -> ReactionsCleared:
    emoji = emoji_of(event.emoji) if isinstance(event, discord.RawReactionClearEmojiEvent) else None
    return ReactionsCleared(_chat_by_id(client, event), str(event.message_id), emoji)


def _request(source: Source, member: discord.abc.User, text: str, **fields: Any) -> Request:
    channel = source.channel
    assert channel
    thread = channel if isinstance(channel, discord.Thread) else None
    guild = source.guild.id if source.guild else None
    return Request(
        id=str(source.id),
        chat=chat_of(guild, thread.parent_id if thread else channel.id),
        member=str(member.id),
        text=_readable(text, source),
        # A direct message's chat is stored as a hash, so its thread keeps the way back there.
        thread=str(channel.id) if thread or not guild else None,
        name=member.display_name,
        custom_emoji=tuple((shown, f"custom:{id}") for shown, id in CUSTOM_EMOJI.findall(text)),
        context=Context(source),
        **fields,
    )


def _chat_by_id(client: discord.Client, event: discord.RawReactionActionEvent | Cleared) -> Chat:
    channel = client.get_channel(event.channel_id)
    parent = channel.parent_id if isinstance(channel, discord.Thread) else event.channel_id
    return chat_of(event.guild_id, parent)


def _readable(text: str, source: Source) -> str:
    """A caption should show the names that its author saw, not `<@123>` or `<:wave:456>`."""
    if isinstance(source, discord.Message):
        users = {user.id: user.display_name for user in source.mentions}
    else:
        resolved = _data(source).get("resolved", {}).get("users", {}).values()
        users = {int(user["id"]): user.get("global_name") or user["username"] for user in resolved}

    def name(mention: re.Match[str]) -> str:
        number, guild = int(mention[1]), source.guild
        named = guild and (guild.get_role(number) or guild.get_channel_or_thread(number))
        return named.name if named else users.get(number, "someone")

    text = CUSTOM_EMOJI.sub(r"\1", text)
    return re.sub(r"<(?:@[!&]?|#)([0-9]{1,20})>", name, text)


def _data(interaction: discord.Interaction) -> dict[str, Any]:
    return dict(interaction.data or {})


def emoji_of(emoji: discord.PartialEmoji | discord.Emoji | str) -> str:
    if isinstance(emoji, str):
        return emoji
    return f"custom:{emoji.id}" if emoji.id else emoji.name
