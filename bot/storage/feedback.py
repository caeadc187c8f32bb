"""What members think of a post: votes, reactions and reports. Members are keyed hashes."""

from collections.abc import Iterable
from dataclasses import dataclass

from sqlite_utils import Database

from bot.events import Chat, ReactionsSet, ReactionToggled, Request
from bot.storage.hashes import Hasher


@dataclass(frozen=True)
class Tally:
    funny: int = 0
    not_funny: int = 0


@dataclass(frozen=True)
class Feedback:
    db: Database
    hasher: Hasher

    def toggle_vote(self, post: int, request: Request, funny: bool) -> bool | None:
        """Cast a vote, or take back the same one. Returns the member's vote before this."""
        key = [post, self._member(request)]
        with self.db.atomic():
            taken = self.db.execute(
                "DELETE FROM votes WHERE post = ? AND member = ? RETURNING funny", key
            ).fetchall()
            before = bool(taken[0][0]) if taken else None
            if before != funny:
                self.db.execute(
                    "INSERT INTO votes (post, member, funny) VALUES (?, ?, ?)", [*key, funny]
                )
        return before

    def tally(self, post: int) -> Tally:
        query = "SELECT count(*) FILTER (WHERE funny), count(*) FILTER (WHERE NOT funny) FROM votes"
        return Tally(*self.db.execute(f"{query} WHERE post = ?", [post]).fetchone())

    def set_reactions(self, post: int, event: ReactionsSet) -> None:
        member = self._member(event)
        with self.db.atomic():
            self.db.execute("DELETE FROM reactions WHERE post = ? AND member = ?", [post, member])
            for emoji in event.emojis:
                self._add_reaction([post, member, emoji, False])

    def toggle_reaction(self, post: int, event: ReactionToggled) -> None:
        row = [post, self._member(event), event.emoji, event.burst]
        if event.added:
            self._add_reaction(row)
        else:
            self.db.execute(
                "DELETE FROM reactions WHERE (post, member, emoji, burst) = (?, ?, ?, ?)", row
            )

    def clear_reactions(self, post: int, emoji: str | None) -> None:
        self.db.execute(
            "DELETE FROM reactions WHERE post = ? AND emoji = coalesce(?, emoji)", [post, emoji]
        )

    def set_totals(self, post: int, counts: Iterable[tuple[str, int]]) -> None:
        with self.db.atomic():
            self.db.execute("DELETE FROM reaction_totals WHERE post = ?", [post])
            for emoji, count in counts:
                self.db.execute(
                    "INSERT INTO reaction_totals VALUES (?, ?, ?)", [post, emoji, count]
                )

    def report(self, post: int, request: Request) -> bool:
        """False if this member has reported the post before."""
        insert = "INSERT OR IGNORE INTO reports (post, member) VALUES (?, ?)"
        return self.db.execute(insert, [post, self._member(request)]).rowcount == 1

    def dismiss_reports(self, post: int) -> None:
        self.db.execute("UPDATE reports SET dismissed = 1 WHERE post = ?", [post])

    def open_reports(self, chat: Chat) -> list[tuple[int, int]]:
        """Each reported post that is still up, with its number of reports, the most first."""
        return self.db.execute(
            """
            SELECT post, count(*) FROM reports JOIN posts ON posts.id = post
            WHERE chat = ? AND removed_at IS NULL AND NOT dismissed
            GROUP BY post ORDER BY count(*) DESC, post DESC
            """,
            [self.hasher.chat(chat)],
        ).fetchall()

    def _add_reaction(self, row: list[object]) -> None:
        self.db.execute(
            "INSERT OR IGNORE INTO reactions (post, member, emoji, burst) VALUES (?, ?, ?, ?)", row
        )

    def _member(self, event: Request | ReactionsSet | ReactionToggled) -> str:
        return self.hasher.member(event.chat.platform, event.member)
