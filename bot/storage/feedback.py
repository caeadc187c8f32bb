"""What members do to a post: votes, picks and reactions. Each write updates the ledger."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from sqlite_utils import Database

from bot.emoji import fold
from bot.events import Chat, ReactionsSet, ReactionToggled, Request
from bot.storage.hashes import Hasher
from bot.storage.ledger import Ledger


@dataclass(frozen=True)
class Feedback:
    db: Database
    hasher: Hasher
    ledger: Ledger

    def toggle_vote(self, post: int, request: Request, funny: bool) -> bool | None:
        """Cast a vote, or take back the same one. Returns the member's vote before this."""
        member = self._member(request)
        with self._changing(post, member):
            taken = self.db.execute(
                "DELETE FROM votes WHERE post = ? AND member = ? RETURNING funny", [post, member]
            ).fetchall()
            before = bool(taken[0][0]) if taken else None
            if before != funny:
                self._add("votes", post, member, funny)
        return before

    def pick(self, among: Iterable[int], post: int | None, platform: str, member: str) -> None:
        """Make `post` the member's one choice among a game's entries. None takes it back."""
        member = self.hasher.member(platform, member)
        with self.db.atomic():
            for entry in among:
                with self._changing(entry, member):
                    self.db.execute(
                        "DELETE FROM picks WHERE (post, member) = (?, ?)", [entry, member]
                    )
                    if entry == post:
                        self._add("picks", entry, member)

    def has_picked(self, post: int, platform: str, member: str) -> bool:
        key = [post, self.hasher.member(platform, member)]
        return self.db.table("picks").count_where("post = ? AND member = ?", key) > 0

    def replace_picks(self, post: int, platform: str, members: Iterable[str]) -> None:
        with self._changing(post):
            self.db.execute("DELETE FROM picks WHERE post = ?", [post])
            for member in members:
                self._add("picks", post, self.hasher.member(platform, member))

    def set_reactions(self, post: int, event: ReactionsSet) -> None:
        member = self._member(event)
        with self._changing(post, member):
            self.db.execute("DELETE FROM reactions WHERE post = ? AND member = ?", [post, member])
            for emoji in event.emojis:
                self._add("reactions", post, member, emoji, False)

    def toggle_reaction(self, post: int, event: ReactionToggled) -> None:
        member = self._member(event)
        with self._changing(post, member):
            if event.added:
                self._add("reactions", post, member, event.emoji, event.burst)
            else:
                self.db.execute(
                    "DELETE FROM reactions WHERE (post, member, emoji, burst) = (?, ?, ?, ?)",
                    [post, member, event.emoji, event.burst],
                )

    def replace_reactions(self, post: int, present: Iterable[ReactionToggled]) -> None:
        with self._changing(post):
            self.db.execute("DELETE FROM reactions WHERE post = ?", [post])
            for event in present:
                self._add("reactions", post, self._member(event), event.emoji, event.burst)

    def clear_reactions(self, post: int, emoji: str | None) -> None:
        with self._changing(post):
            for table in ("reactions", "reaction_totals"):
                self.db.execute(
                    f"DELETE FROM {table} WHERE post = ? AND emoji = coalesce(?, emoji)",
                    [post, emoji],
                )

    def set_totals(self, post: int, counts: Iterable[tuple[str, int]]) -> None:
        with self._changing(post):
            self.db.execute("DELETE FROM reaction_totals WHERE post = ?", [post])
            for emoji, count in counts:
                self.db.execute(
                    "INSERT OR REPLACE INTO reaction_totals VALUES (?, ?, ?)", [post, emoji, count]
                )

    def reinterpret(self, chat: Chat, emojis: set[str]) -> None:
        """Count past reactions again, after the chat gave these emoji a new meaning."""
        used = self.db.execute(
            """
            SELECT id, emoji FROM posts JOIN reactions ON post = id WHERE chat = :chat UNION
            SELECT id, emoji FROM posts JOIN reaction_totals ON post = id WHERE chat = :chat
            """,
            {"chat": self.hasher.chat(chat)},
        )
        posts = {post for post, emoji in used if fold(emoji) in emojis}
        with self.db.atomic():
            for post in posts:
                self.ledger.update(post)

    @contextmanager
    def _changing(self, post: int, member: str | None = None) -> Iterator[None]:
        with self.db.atomic():
            yield
            self.ledger.update(post, member)

    def _add(self, table: str, post: int, member: str, *more: object) -> None:
        """The one way in for feedback, so that nothing is kept of a member who is left out."""
        self.db.execute(
            f"INSERT OR IGNORE INTO {table} SELECT id, ?{', ?' * len(more)} FROM posts "
            "WHERE id = ? AND ? NOT IN left_out",
            [member, *more, post, member],
        )

    def _member(self, event: Request | ReactionsSet | ReactionToggled) -> str:
        return self.hasher.member(event.chat.platform, event.member)
