"""The memes that the bot has posted. Pictures stay with the platform."""

import re
from dataclasses import dataclass

from sqlite_utils import Database

from bot.events import Attachment, Chat, MessageRef, Request
from bot.storage.hashes import Hasher
from bot.storage.members import Members
from inference.orders import Caption, Choice, Meme, Order, Origin, Style

NO_REPEAT_WITHIN = 500
ROW_ID = re.compile("[0-9]{1,18}")


@dataclass(frozen=True)
class Post:
    id: int
    message: MessageRef | None  # None until the platform has confirmed it
    picture: Attachment
    caption: Caption | None  # None for a member's own words, which are not kept
    origin: Origin
    scene: str | None
    style: Style
    topic: str | None
    wild: bool


@dataclass(frozen=True)
class Posts:
    db: Database
    hasher: Hasher
    members: Members

    def add(self, request: Request, picture: Attachment, order: Order, meme: Meme) -> int:
        """An automatic meme has no author, so that nobody is on the leaderboard unasked."""
        person = self.members.person(request)
        with self.db.atomic():
            if request.addressed and (request.chat.platform == "web" or not request.chat.private):
                self.members.keep_name(request)
            return self._insert(
                request.chat,
                meme,
                thread=request.thread,
                picture=picture.ref,
                style=order.style.value,
                topic=order.topic,
                wild=order.wild,
                asker=person,
                author=person if request.addressed else None,
                shown=True,
            )

    def add_entry(
        self, chat: Chat, thread: str | None, choice: Choice, author: str | None = None
    ) -> int:
        """A caption in a game, which is shown as a meme only if it wins."""
        plain = {"picture": "", "style": Style.AUTO.value, "wild": False}
        return self._insert(chat, choice, thread=thread, author=author, shown=False, **plain)

    def confirm(self, post: int, message: str) -> None:
        self.db.execute(
            "UPDATE OR IGNORE posts SET message = ? WHERE id = ? AND message IS NULL",
            [message, post],
        )

    def remove(self, post: int) -> None:
        """Retire the caption in its chat, and forget the way to the picture."""
        self.db.execute(
            "UPDATE posts SET removed_at = strftime('%s'), picture = '', topic = NULL, "
            "asker = NULL WHERE id = ?",
            [post],
        )

    def by_id(self, chat: Chat, post: str) -> Post | None:
        """The id is a button's argument, which a client can forge."""
        return self._newest(chat, "id = ?", post) if ROW_ID.fullmatch(post) else None

    def by_message(self, chat: Chat, message: str) -> Post | None:
        return self._newest(chat, "message = ?", message)

    def latest(self, chat: Chat, thread: str | None) -> Post | None:
        return self._newest(chat, "message IS NOT NULL AND thread IS ?", thread)

    def recent(self, platform: str, days: int, count: int) -> list[tuple[int, Chat, MessageRef]]:
        """Newest first. A private chat has its hash for an id, so its thread leads there."""
        rows = self.db.execute(
            """
            SELECT id, chat, message, thread FROM posts
            WHERE created_at > strftime('%s') - ? AND +chat GLOB ?
                AND message IS NOT NULL AND removed_at IS NULL
            ORDER BY id DESC LIMIT ?
            """,
            [days * 86400, f"{platform}:*", count],
        )
        return [
            (post, Chat(platform, chat.partition(":")[2]), MessageRef(message, thread))
            for post, chat, message, thread in rows
        ]

    def keys_to_avoid(self, chat: Chat) -> frozenset[str]:
        """The bot's captions that this chat has lately seen, and those that its admins retired."""
        rows = self.db.execute(
            """
            SELECT caption_key FROM posts WHERE chat = :chat AND removed_at IS NOT NULL
            UNION ALL SELECT * FROM (
                SELECT caption_key FROM posts WHERE chat = :chat ORDER BY id DESC LIMIT :recent
            )
            """,
            {"chat": self.hasher.chat(chat), "recent": NO_REPEAT_WITHIN},
        )
        return frozenset(key for (key,) in rows)

    def is_retired(self, chat: Chat, caption: Caption) -> bool:
        where = "chat = ? AND removed_at IS NOT NULL AND caption_key IN (?, ?)"
        values = [self.hasher.chat(chat), caption.key, self._hashed_key(caption)]
        return self.db.table("posts").count_where(where, values) > 0

    def _insert(self, chat: Chat, made: Meme | Choice, **columns: object) -> int:
        by_member = made.origin is Origin.MEMBER
        row = columns | {
            "chat": self.hasher.chat(chat),
            "caption": None if by_member else made.caption.line,
            "caption_key": self._hashed_key(made.caption) if by_member else made.caption.key,
            "origin": made.origin.value,
            "scene": made.scene,
            "model_version": made.model_version,
        }
        insert = f"INSERT INTO posts ({', '.join(row)}) VALUES (:{', :'.join(row)}) RETURNING id"
        return next(self.db.query(insert, row))["id"]

    def _hashed_key(self, caption: Caption) -> str:
        return self.hasher.digest("caption", caption.key or caption.text)  # emoji have no key

    def _newest(self, chat: Chat, condition: str, value: str | None) -> Post | None:
        rows = self.db.query(
            f"SELECT * FROM posts WHERE chat = ? AND shown AND removed_at IS NULL AND {condition} "
            "ORDER BY id DESC LIMIT 1",
            [self.hasher.chat(chat), value],
        )
        for row in list(rows):
            return Post(
                id=row["id"],
                message=MessageRef(row["message"], row["thread"]) if row["message"] else None,
                picture=Attachment(row["picture"]),
                caption=Caption.parse(row["caption"]) if row["caption"] else None,
                origin=Origin(row["origin"]),
                scene=row["scene"],
                style=Style(row["style"]),
                topic=row["topic"],
                wild=bool(row["wild"]),
            )
        return None
