"""One current opinion for each member and meme, derived from their votes, picks and reactions.

It depends on what stands now and not on the order of events, so a repeated event changes nothing.
"""

import json
from collections import Counter
from dataclasses import dataclass

from sqlite_utils import Database

from bot.emoji import GROAN, LAUGH, meaning


@dataclass(frozen=True)
class Tally:
    funny: int = 0
    not_funny: int = 0


@dataclass(frozen=True)
class Ledger:
    db: Database

    def tally(self, post: int) -> Tally:
        row = self.db.execute("SELECT laughs, groans FROM posts WHERE id = ?", [post]).fetchone()
        return Tally(*row or ())

    def update(self, post: int, member: str | None = None) -> None:
        """Derive one member's opinion again, or everyone's, and then the post's counts."""
        where = "post = :post" + (" AND member = :member" if member else "")
        key, own_emoji = {"post": post, "member": member}, self._own_emoji(post)
        leanings: Counter[str] = Counter()
        reactions = f"SELECT DISTINCT member, emoji FROM reactions WHERE {where}"
        for who, emoji in self.db.execute(reactions, key):
            leanings[who] += meaning(emoji, own_emoji)
        opinions = {who: leaning > 0 for who, leaning in leanings.items() if leaning}
        # A pick in a poll outranks emoji, and a button outranks both.
        opinions.update(self.db.execute(f"SELECT member, 1 FROM picks WHERE {where}", key))
        opinions.update(self.db.execute(f"SELECT member, funny FROM votes WHERE {where}", key))
        with self.db.atomic():
            self.db.execute(f"DELETE FROM opinions WHERE {where}", key)
            for opinion in opinions.items():
                self.db.execute("INSERT INTO opinions VALUES (?, ?, ?)", [post, *opinion])
            self._count(post, own_emoji)

    def _count(self, post: int, own_emoji: dict[str, int]) -> None:
        anonymous: Counter[int] = Counter()
        for emoji, unnamed in self.db.execute(
            """
            SELECT emoji, count - (
                SELECT count(*) FROM reactions WHERE post = totals.post AND emoji = totals.emoji
            ) FROM reaction_totals AS totals WHERE post = ?
            """,
            [post],
        ):
            anonymous[meaning(emoji, own_emoji)] += max(unnamed, 0)
        self.db.execute(
            """
            UPDATE posts SET (laughs, groans, credit) = (
                SELECT :laughs + count(*) FILTER (WHERE funny),
                       :groans + count(*) FILTER (WHERE NOT funny),
                       :laughs + count(*) FILTER (WHERE funny AND member IS NOT posts.author)
                FROM opinions WHERE post = :post
            ) WHERE id = :post
            """,
            {"post": post, "laughs": anonymous[LAUGH], "groans": anonymous[GROAN]},
        )

    def _own_emoji(self, post: int) -> dict[str, int]:
        query = "SELECT emoji FROM posts JOIN chats USING (chat) WHERE id = ?"
        row = self.db.execute(query, [post]).fetchone()
        return json.loads(row[0]) if row else {}
