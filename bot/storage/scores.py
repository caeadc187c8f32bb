"""Leaderboards and statistics. They read running totals and indexes, never the votes."""

from dataclasses import dataclass

from sqlite_utils import Database

from bot.days import as_date, last_days
from bot.events import Chat
from bot.storage.hashes import Hasher

ALL_TIME = (0,)  # the day under which `standings` keeps its totals
Days = range | None  # days since 1970, in UTC. None is all time


@dataclass(frozen=True)
class Score:
    label: str  # a caption, a model's version or a day, as the query says
    memes: int
    laughs: int
    groans: int

    @property
    def votes(self) -> int:
        return self.laughs + self.groans

    @property
    def laugh_rate(self) -> float | None:
        """Among those who gave an opinion, so silence counts neither way."""
        return self.laughs / self.votes if self.votes else None


@dataclass(frozen=True)
class Trend:
    days: list[Score]  # up to today, labelled with their ISO dates
    weeks: list[Score]  # for each of them, the seven days that end with it


@dataclass(frozen=True)
class Hit:
    post: int
    caption: str | None  # None for a member's own words
    name: str | None
    laughs: int
    groans: int


@dataclass(frozen=True)
class Scores:
    db: Database
    hasher: Hasher

    def best_memes(self, chat: Chat, days: Days, count: int) -> list[Hit]:
        """By laughs less groans. Each day's best are one short walk down an index."""
        rows: list[tuple] = []
        for day in days or [None]:
            rows += self.db.execute(
                f"""
                SELECT id, caption, name, laughs, groans FROM posts
                LEFT JOIN names ON (names.chat, member) = (posts.chat, author)
                WHERE posts.chat = :chat AND score > 0 {"AND day = :day" if day else ""}
                ORDER BY score DESC, id DESC LIMIT :count
                """,
                {"chat": self.hasher.chat(chat), "day": day, "count": count},
            )
        hits = [Hit(*row) for row in rows]
        return sorted(hits, key=lambda hit: (hit.groans - hit.laughs, -hit.post))[:count]

    def best_people(self, chat: Chat, days: Days, count: int) -> list[tuple[str | None, int]]:
        """Each one's name, and the laughs that their memes got from others."""
        period = days or ALL_TIME
        return self.db.execute(
            """
            SELECT name, sum(laughs) AS total FROM standings LEFT JOIN names USING (chat, member)
            WHERE chat = ? AND day BETWEEN ? AND ?
            GROUP BY member HAVING total > 0 ORDER BY total DESC, name LIMIT ?
            """,
            [self.hasher.chat(chat), period[0], period[-1], count],
        ).fetchall()

    def trend(self, chat: Chat | None, count: int, only_own: bool) -> Trend:
        """Votes count for the day on which their meme was posted. No chat means all of them."""
        span = last_days(count + 6)
        where = f"day >= {span[0]}" + " AND model_version != ''" * only_own
        found = {int(score.label): score for score in self._sum("day", chat, where)}
        days = [add_up([found[day]] if day in found else [], str(as_date(day))) for day in span]
        return Trend(
            days[6:], [add_up(days[at : at + 7], days[at + 6].label) for at in range(count)]
        )

    def by_version(self, chat: Chat | None) -> list[Score]:
        """In order of first use. Members' own captions have the version ''."""
        return self._sum("model_version", chat, "1")

    def captions(self, best: bool, count: int) -> list[Score]:
        """The bot's own, over all chats."""
        side, order = (">", "DESC") if best else ("<", "ASC")
        rows = self.db.execute(
            f"SELECT * FROM captions WHERE laughs - groans {side} 0 "
            f"ORDER BY laughs - groans {order} LIMIT ?",
            [count],
        )
        return [Score(*row) for row in rows]

    def _sum(self, column: str, chat: Chat | None, where: str) -> list[Score]:
        rows = self.db.execute(
            f"""
            SELECT CAST({column} AS TEXT), sum(memes), sum(laughs), sum(groans) FROM days
            WHERE {where} {"AND chat = :chat" if chat else ""}
            GROUP BY {column} ORDER BY min(day), max(day), {column}
            """,
            {"chat": chat and self.hasher.chat(chat)},
        )
        return [Score(*row) for row in rows]


def add_up(scores: list[Score], label: str = "") -> Score:
    return Score(
        label,
        sum(score.memes for score in scores),
        sum(score.laughs for score in scores),
        sum(score.groans for score in scores),
    )
