"""The bot's memory: one SQLite file in the data folder, used from the event loop's thread."""

import sqlite3
from pathlib import Path

from sqlite_utils import Database

from bot.storage.chats import Chats
from bot.storage.deliveries import Deliveries
from bot.storage.eraser import Eraser
from bot.storage.feedback import Feedback
from bot.storage.games import Games
from bot.storage.hashes import Hasher
from bot.storage.ledger import Ledger
from bot.storage.members import Members
from bot.storage.migrations import migrations
from bot.storage.posts import Posts
from bot.storage.receptions import Receptions
from bot.storage.reports import Reports
from bot.storage.scores import Scores
from inference.errors import Unavailable
from inference.orders import Reception


class Store:
    def __init__(self, home: Path) -> None:
        try:
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            hasher = Hasher(home / "hash.key")
            (home / "memebot.db").touch(mode=0o600)
            self.db = Database(home / "memebot.db")
            self.db.enable_wal()
            self.db.execute("PRAGMA foreign_keys = ON")
            self.db.execute("PRAGMA synchronous = NORMAL")  # no wait for the disk on each vote
            self.db.execute("PRAGMA secure_delete = ON")  # what is deleted is overwritten
            migrations.apply(self.db)
        except (OSError, sqlite3.Error) as error:
            raise Unavailable(
                f"Cannot use the data folder {home} (MEMEBOT_HOME): {error}"
            ) from None
        self.chats = Chats(self.db, hasher)
        self.members = Members(self.db, hasher)
        self.posts = Posts(self.db, hasher, self.members)
        self.ledger = Ledger(self.db)
        self.feedback = Feedback(self.db, hasher, self.ledger)
        self.reports = Reports(self.db, hasher)
        self.receptions = Receptions(self.db, hasher)
        self.games = Games(self.db, hasher)
        self.scores = Scores(self.db, hasher)
        self.eraser = Eraser(self.db, hasher, self.ledger, self.games)
        self.deliveries = Deliveries(self.db, hasher)

    def training_votes(self, need_consent: bool) -> list[list[Reception]]:
        """One list for each chat, oldest first. Pass `Settings.need_consent`."""
        return self.receptions.of_all_chats(need_consent)

    def close(self) -> None:
        self.db.close()
