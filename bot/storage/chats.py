"""Each chat's own settings."""

import json
import time
from dataclasses import dataclass, field

from sqlite_utils import Database

from bot.events import Chat
from bot.storage.hashes import Hasher
from inference.orders import Level, Rules


@dataclass(frozen=True)
class ChatSettings:
    automatic: bool = False
    rules: Rules = Rules()  # noqa: RUF009 (it is frozen)
    emoji: dict[str, int] = field(default_factory=dict)  # the chat's own meanings, by folded emoji
    need_consent: bool = False
    weekly_at: int | None = None  # when the next meme of the week is due


@dataclass(frozen=True)
class Chats:
    db: Database
    hasher: Hasher

    def settings(self, chat: Chat) -> ChatSettings:
        for row in self.db.query("SELECT * FROM chats WHERE chat = ?", [self.hasher.chat(chat)]):
            blocked = frozenset(json.loads(row["blocked_words"]))
            allowed = frozenset(json.loads(row["allowed_words"]))
            return ChatSettings(
                automatic=bool(row["automatic"]),
                rules=Rules(Level(row["level"]), blocked, allowed),
                emoji=json.loads(row["emoji"]),
                need_consent=bool(row["need_consent"]),
                weekly_at=row["weekly_at"],
            )
        return ChatSettings()

    def save(self, chat: Chat, settings: ChatSettings) -> None:
        row = {
            "chat": self.hasher.chat(chat),
            "automatic": settings.automatic,
            "level": settings.rules.level.value,
            "blocked_words": sorted(settings.rules.blocked_words),
            "allowed_words": sorted(settings.rules.allowed_words),
            "emoji": settings.emoji,
            "need_consent": settings.need_consent,
            "weekly_at": settings.weekly_at,
        }
        self.db.table("chats").upsert(row, pk="chat")

    def is_weekly_due(self, chat: Chat) -> bool:
        due = self.settings(chat).weekly_at
        return due is not None and due <= time.time()

    def groups_due_weekly(self, platform: str) -> list[Chat]:
        """A private chat's id is not kept, so it gets its meme of the week when it next speaks."""
        rows = self.db.execute(
            "SELECT chat FROM chats WHERE weekly_at <= ? AND +chat GLOB ? "
            "AND chat NOT IN (SELECT chat FROM private_chats)",
            [time.time(), f"{platform}:*"],
        )
        return [Chat(platform, chat.partition(":")[2]) for (chat,) in rows]

    def move(self, old: Chat, new: Chat) -> None:
        """Follow a group to its new id, under which the old message ids mean other messages."""
        ids = [self.hasher.chat(new), self.hasher.chat(old)]
        with self.db.atomic():
            for table in ("chats", "names", "consents"):
                self.db.execute(f"UPDATE OR REPLACE {table} SET chat = ? WHERE chat = ?", ids)
            # A game's buttons stay behind, so it is due at once, and puts up a new ballot.
            self.db.execute(
                "UPDATE games SET address = ?, chat = ?, card = NULL, ballot = NULL, poll = NULL, "
                "deadline = strftime('%s') WHERE chat = ?",
                [new.id, *ids],
            )
            self.db.execute("UPDATE posts SET chat = ?, message = NULL WHERE chat = ?", ids)
