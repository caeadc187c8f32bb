"""Open polls and battles. Each entry is a post that is not shown yet, so its picks are feedback."""

import secrets
import time
from dataclasses import dataclass, fields
from enum import StrEnum

from sqlite_utils import Database

from bot.events import Attachment, Chat, Request
from bot.storage.hashes import Hasher
from bot.storage.posts import ROW_ID
from bot.storage.wal import empty_log
from inference.orders import Caption

ABANDON_DAYS = 7
FIRST_RETRY_SECONDS = 30


class Stage(StrEnum):
    ENTERING = "entering"
    VOTING = "voting"
    COUNTING = "counting"


@dataclass(frozen=True)
class Game:
    id: int
    kind: str  # "poll" or "battle"
    platform: str
    address: str  # the chat's own id, even a private one's, for the bot must write there unasked
    private: bool
    thread: str | None
    starter: str | None
    picture: str
    stage: str
    seconds: int  # of each stage
    deadline: int
    card: str | None  # the message with the picture
    ballot: str | None  # the message to vote on
    poll: str | None  # the platform's id, if the ballot is a native poll

    @property
    def chat(self) -> Chat:
        return Chat(self.platform, self.address, bool(self.private))


@dataclass(frozen=True)
class Entry:
    post: int
    words: str
    author: str | None  # None for the bot's
    name: str | None
    answer: str | None  # its id in a native poll
    votes: int

    @property
    def caption(self) -> Caption:
        return Caption.parse(self.words)


@dataclass(frozen=True)
class Games:
    db: Database
    hasher: Hasher

    def start(
        self, kind: str, request: Request, starter: str | None, picture: Attachment, seconds: int
    ) -> Game:
        row = {
            "kind": kind,
            "chat": self.hasher.chat(request.chat),
            "platform": request.chat.platform,
            "address": request.chat.id,
            "private": request.chat.private,
            "thread": request.thread,
            "starter": starter,
            "picture": picture.ref,
            "stage": Stage.ENTERING if kind == "battle" else Stage.VOTING,
            "seconds": seconds,
            "deadline": int(time.time()) + seconds,
        }
        return self._where("id = ?", self.db.table("games").insert(row).last_rowid)[0]

    def change(self, game: Game, **columns: object) -> None:
        assignments = ", ".join(f"{column} = :{column}" for column in columns)
        self.db.execute(f"UPDATE games SET {assignments} WHERE id = :id", columns | {"id": game.id})

    def by_id(self, chat: Chat, game: str) -> Game | None:
        """The id is a button's argument, which a client can forge."""
        if not ROW_ID.fullmatch(game):
            return None
        return self._one("chat = ? AND id = ?", self.hasher.chat(chat), game)

    def by_card(self, chat: Chat, message: str | None) -> Game | None:
        return self._one("chat = ? AND card = ?", self.hasher.chat(chat), message)

    def by_poll(self, platform: str, poll: str) -> Game | None:
        return self._one("platform = ? AND poll = ?", platform, poll)

    def running_in(self, chat: Chat) -> list[Game]:
        return self._where("chat = ? AND deadline > strftime('%s') + 0", self.hasher.chat(chat))

    def claim_due(self, platform: str) -> list[Game]:
        """Each comes up again, after twice as long every time, until its stage has moved on."""
        now = int(time.time())
        due = self._where("platform = ? AND max(deadline, retry_at) <= ?", platform, now)
        for game in due:
            pause = min(max(FIRST_RETRY_SECONDS, now - game.deadline), 3600)
            self.change(game, retry_at=now + pause)
        return due

    def abandoned(self) -> list[Game]:
        return self._where("deadline < ?", time.time() - ABANDON_DAYS * 86400)

    def enter(self, game: Game, post: int, caption: Caption, name: str | None = None) -> None:
        """At a random position, so that the order gives away neither rank nor author."""
        self.db.execute(
            "INSERT INTO entries (post, game, position, words, name) VALUES (?, ?, ?, ?, ?)",
            [post, game.id, secrets.randbits(62), caption.line, name],
        )

    def withdraw(self, entry: Entry) -> None:
        self.db.execute("DELETE FROM posts WHERE id = ?", [entry.post])

    def entries(self, game: Game) -> list[Entry]:
        rows = self.db.execute(
            """
            SELECT post, words, author, name, answer, coalesce(final_votes, laughs)
            FROM entries JOIN posts ON id = post WHERE game = ? ORDER BY position
            """,
            [game.id],
        )
        return [Entry(*row) for row in rows]

    def mark(self, entry: Entry, **columns: object) -> None:
        self.db.table("entries").update(entry.post, columns)

    def seat(self, game: Game, request: Request) -> None:
        """The member's next private message is their entry."""
        row = [self.hasher.sender(request), game.id]
        self.db.execute("INSERT OR REPLACE INTO seats VALUES (?, ?)", row)

    def seat_of(self, request: Request) -> Game | None:
        return self._one(
            "id = (SELECT game FROM seats WHERE member = ?)", self.hasher.sender(request)
        )

    def unseat(self, request: Request) -> None:
        self.db.execute("DELETE FROM seats WHERE member = ?", [self.hasher.sender(request)])

    def end(self, game: Game, winner: Entry | None) -> None:
        """The winner becomes a meme. Of members' other entries nothing remains."""
        with self.db.atomic():
            if winner:
                self._crown(winner)
            for entry in self.entries(game):
                if entry.author and not (winner and entry.post == winner.post):
                    self.withdraw(entry)
            self.db.execute("DELETE FROM games WHERE id = ?", [game.id])
        if not self.db.conn.in_transaction:
            empty_log(self.db)

    def _crown(self, winner: Entry) -> None:
        self.db.execute(
            """
            UPDATE posts SET shown = 1, picture = games.picture, asker = starter
            FROM entries JOIN games ON games.id = game WHERE post = posts.id AND post = ?
            """,
            [winner.post],
        )
        self.db.execute(
            """
            INSERT OR REPLACE INTO names SELECT chat, author, name
            FROM entries JOIN posts ON id = post WHERE post = ? AND name IS NOT NULL
            """,
            [winner.post],
        )

    def _one(self, where: str, *values: object) -> Game | None:
        return next(iter(self._where(where, *values)), None)

    def _where(self, where: str, *values: object) -> list[Game]:
        columns = ", ".join(field.name for field in fields(Game))
        rows = self.db.execute(f"SELECT {columns} FROM games WHERE {where}", values)
        return [Game(*row) for row in rows]
