"""Turns Telegram's updates into neutral events."""

from collections.abc import Sequence
from dataclasses import dataclass

import telegram
from telegram import CallbackQuery, Message, ReactionType, Update

from bot.events import (
    Attachment,
    Chat,
    ChatGone,
    ChatMoved,
    Event,
    PollVote,
    ReactionsSet,
    ReactionTotals,
    Request,
    split_command,
)

# Reactions arrive only when named here. Edits are left out: they must not make a second meme.
UPDATE_TYPES = (
    Update.MESSAGE,
    Update.CHANNEL_POST,
    Update.CALLBACK_QUERY,
    Update.MESSAGE_REACTION,
    Update.MESSAGE_REACTION_COUNT,
    Update.POLL_ANSWER,
    Update.MY_CHAT_MEMBER,
)


@dataclass
class Context:
    message_id: int
    query: CallbackQuery | None = None  # a press that still awaits its one answer
    in_channel: bool = False


def chat_of(chat: telegram.Chat) -> Chat:
    return Chat("telegram", str(chat.id), chat.type == chat.PRIVATE)


def read_update(update: Update, me: telegram.User) -> Event | None:
    if message := update.message or update.channel_post:
        return read_messages([message], me)
    if query := update.callback_query:
        return _read_press(query)
    if (change := update.message_reaction) and (actor := change.user or change.actor_chat):
        emojis = frozenset(map(_emoji, change.new_reaction))
        return ReactionsSet(chat_of(change.chat), str(change.message_id), str(actor.id), emojis)
    if totals := update.message_reaction_count:
        counts = tuple((_emoji(count.type), count.total_count) for count in totals.reactions)
        return ReactionTotals(chat_of(totals.chat), str(totals.message_id), counts)
    if (vote := update.poll_answer) and (voter := vote.voter_chat or vote.user):
        answer = next(map(str, vote.option_ids), None)
        return PollVote("telegram", vote.poll_id, str(voter.id), answer)
    if membership := update.my_chat_member:
        return _read_membership(membership)
    return None


def read_messages(album: Sequence[Message], me: telegram.User) -> Event | None:
    """One message, or all those of an album, any of which may hold the caption."""
    message = next((item for item in album if item.caption), album[0])
    chat = chat_of(message.chat)
    if message.migrate_to_chat_id:
        return ChatMoved(chat, Chat(chat.platform, str(message.migrate_to_chat_id)))
    if message.migrate_from_chat_id:
        return ChatMoved(Chat(chat.platform, str(message.migrate_from_chat_id)), chat)

    # For an anonymous admin or a channel, `from_user` is a stand-in that many people share.
    sender = message.sender_chat or message.from_user
    typed = "" if message.forward_origin else message.text or message.caption or ""
    command, text = split_command(typed)
    command, _, addressee = command.partition("@")
    if not sender or addressee not in ("", (me.username or "").lower()):
        return None
    mention = _mention_of(me, message) if typed and not command else None
    text = text.replace(mention, "").strip() if mention else text
    pictures = tuple(filter(None, map(_picture_in, album)))
    addressed = bool(command or mention or (chat.private and (typed or pictures)))
    if not addressed and not _is_photo(album[0]):
        return None

    # In a forum, a message that replies to nothing "replies" to the start of its topic.
    replied = message.reply_to_message
    if replied and replied.forum_topic_created:
        replied = None
    if not pictures and (quoted := _quoted_picture(message, me)):
        pictures = (quoted,)
    return Request(
        id=f"message {message.message_id}",
        chat=chat,
        member=str(sender.id),
        command=command,
        text=text if addressed else "",
        pictures=pictures,
        subject=str(replied.message_id) if replied else None,
        thread=_topic_of(message),
        addressed=addressed,
        context=Context(message.message_id, in_channel=message.chat.type == message.chat.CHANNEL),
        name=sender.first_name or "",
        anonymous=bool(message.sender_chat),
        custom_emoji=_custom_emoji_in(message),
    )


def _read_press(query: CallbackQuery) -> Request | None:
    if not query.message:
        return None
    command, text = split_command(query.data or "")
    return Request(
        id=f"press {query.id}",
        chat=chat_of(query.message.chat),
        member=str(query.from_user.id),
        command=command,
        text=text,
        subject=str(query.message.message_id),
        thread=_topic_of(query.message) if isinstance(query.message, Message) else None,
        pressed=True,
        context=Context(query.message.message_id, query),
        name=query.from_user.first_name,
    )


def _read_membership(change: telegram.ChatMemberUpdated) -> Event | None:
    """A promotion is no arrival. A private chat gets `/start`, and a channel no notice."""
    chat = chat_of(change.chat)
    if not _is_in(change.new_chat_member):
        return ChatGone(chat)
    if _is_in(change.old_chat_member) or chat.private or change.chat.type == change.chat.CHANNEL:
        return None
    return Request(f"joined {change.date}", chat, "", "joined", addressed=False, scheduled=True)


def _is_in(member: telegram.ChatMember) -> bool:
    if isinstance(member, telegram.ChatMemberRestricted):
        return member.is_member
    return member.status not in (member.LEFT, member.BANNED)


def _custom_emoji_in(message: Message) -> tuple[tuple[str, str], ...]:
    found = message.parse_entities([telegram.MessageEntity.CUSTOM_EMOJI])
    return tuple((shown, f"custom:{entity.custom_emoji_id}") for entity, shown in found.items())


def _topic_of(message: Message) -> str | None:
    """Ordinary reply chains have a thread id too, but nothing can be sent to it."""
    return str(message.message_thread_id) if message.is_topic_message else None


def _mention_of(me: telegram.User, message: Message) -> str | None:
    kind: list[str | None] = [telegram.MessageEntity.MENTION]
    mentions = message.parse_entities(kind) | message.parse_caption_entities(kind)
    return next((name for name in mentions.values() if name.lower() == me.name.lower()), None)


def _quoted_picture(message: Message, me: telegram.User) -> Attachment | None:
    """Not the bot's own memes: for those, the features fetch the original."""
    replied = message.reply_to_message
    if replied and replied.from_user != me:
        return _picture_in(replied)
    return _picture_in(message.external_reply) if message.external_reply else None


def _picture_in(holder: Message | telegram.ExternalReplyInfo) -> Attachment | None:
    sticker = holder.sticker
    file = (
        holder.animation  # an animation also sets `document`
        or holder.video
        or holder.video_note
        or max(holder.photo or (), key=lambda size: size.width * size.height, default=None)
        or (sticker.thumbnail if sticker and sticker.is_animated else sticker)  # TGS is vectors
        or holder.document
    )
    return Attachment(file.file_id, file.file_size) if file else None


def _is_photo(message: Message) -> bool:
    """Automatic memes leave stickers and clips, which are already jokes, and spoilers alone."""
    return bool(message.photo) and not message.has_media_spoiler


def _emoji(reaction: ReactionType) -> str:
    if isinstance(reaction, telegram.ReactionTypeCustomEmoji):
        return f"custom:{reaction.custom_emoji_id}"
    return reaction.emoji if isinstance(reaction, telegram.ReactionTypeEmoji) else reaction.type
