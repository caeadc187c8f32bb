"""Members' reports of memes, for the chat's admins."""

from dataclasses import dataclass

from sqlite_utils import Database

from bot.events import Chat, Request
from bot.storage.hashes import Hasher


@dataclass(frozen=True)
class Reports:
    db: Database
    hasher: Hasher

    def add(self, post: int, request: Request) -> bool:
        """False if this member has reported the post before."""
        insert = "INSERT OR IGNORE INTO reports (post, member) VALUES (?, ?)"
        return self.db.execute(insert, [post, self.hasher.sender(request)]).rowcount == 1

    def dismiss(self, post: int) -> None:
        self.db.execute("UPDATE reports SET dismissed = 1 WHERE post = ?", [post])

    def open(self, chat: Chat) -> list[tuple[int, int]]:
        """Each reported post that is still up, with its number of reports, the most first."""
        return self.db.execute(
            """
            SELECT post, count(*) FROM reports JOIN posts ON posts.id = post
            WHERE chat = ? AND removed_at IS NULL AND NOT dismissed
            GROUP BY post ORDER BY count(*) DESC, post DESC
            """,
            [self.hasher.chat(chat)],
        ).fetchall()
