"""Deletes a person, a chat, and whatever has outlived its use."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from sqlite_utils import Database

from bot.events import Chat, Request, Servers
from bot.storage.games import Games
from bot.storage.hashes import Hasher
from bot.storage.ledger import Ledger
from bot.storage.wal import empty_log

PICTURE_DAYS = 30
CHAT_TABLES = ("games", "posts", "chats", "names", "consents", "private_chats")
MEMBER_TABLES = ("votes", "picks", "reactions", "reports", "names", "consents", "seats")


@dataclass(frozen=True)
class Eraser:
    db: Database
    hasher: Hasher
    ledger: Ledger
    games: Games

    def forget_member(self, request: Request) -> None:
        """In every chat of the platform. Only the hash that keeps them out remains."""
        member = self.hasher.sender(request)
        with self._erasing():
            for chat in self._column("SELECT chat FROM private_chats WHERE member = ?", member):
                self._delete_chats("chat = ?", chat)
            for table in MEMBER_TABLES:
                self.db.execute(f"DELETE FROM {table} WHERE member = ?", [member])
            for post in self._column("SELECT post FROM opinions WHERE member = ?", member):
                self.ledger.update(int(post), member)
            self._disown_posts(member)
            self.db.execute("INSERT OR IGNORE INTO left_out VALUES (?)", [member])

    def forget_chat(self, chat: Chat) -> None:
        with self._erasing():
            self._delete_chats("chat = ?", self.hasher.chat(chat))

    def keep_only(self, event: Servers) -> set[str]:
        """Forget and return the servers that this account has left, and no other bot's."""
        account = f"{event.platform}:{event.account}"
        known = set(self._column("SELECT server FROM servers WHERE account = ?", account))
        for server in event.ids - known:
            self.db.execute("INSERT INTO servers VALUES (?, ?)", [account, server])
        for server in known - event.ids:
            with self._erasing():
                self._delete_chats("chat GLOB ?", f"{event.platform}:{server}/*")
                self.db.execute(
                    "DELETE FROM servers WHERE (account, server) = (?, ?)", [account, server]
                )
        return known - event.ids

    def expire(self) -> None:
        with self.db.atomic():
            for game in self.games.abandoned():
                self.games.end(game, winner=None)
            self.db.execute(
                "UPDATE posts SET picture = '', topic = NULL, asker = NULL "
                "WHERE picture != '' AND created_at < strftime('%s') - ?",
                [PICTURE_DAYS * 86400],
            )

    def _disown_posts(self, member: str) -> None:
        """Their memes stay in the chat with others' votes, but no longer lead to them."""
        pictures = """
            SELECT chat, picture FROM posts WHERE asker = :member
            UNION SELECT chat, picture FROM games WHERE starter = :member
        """
        for chat, picture in self.db.execute(pictures, {"member": member}).fetchall():
            for table, more in [("posts", ", topic = NULL, asker = NULL"), ("games", "")]:
                self.db.execute(
                    f"UPDATE {table} SET picture = ''{more} WHERE chat = ? AND picture = ?",
                    [chat, picture],
                )
        for statement in [
            "DELETE FROM posts WHERE author = ? AND NOT shown",
            "UPDATE posts SET caption_key = '' "
            "WHERE author = ? AND caption IS NULL AND removed_at IS NULL",
            "UPDATE posts SET author = NULL WHERE author = ?",
            "UPDATE games SET starter = NULL WHERE starter = ?",
        ]:
            self.db.execute(statement, [member])

    def _delete_chats(self, where: str, value: str) -> None:
        for table in CHAT_TABLES:
            self.db.execute(f"DELETE FROM {table} WHERE {where}", [value])

    def _column(self, query: str, value: str) -> list[str]:
        return [first for (first,) in self.db.execute(query, [value])]

    @contextmanager
    def _erasing(self) -> Iterator[None]:
        with self.db.atomic():
            yield
        empty_log(self.db)
