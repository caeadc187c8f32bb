"""The bot's memory: one SQLite file in the data folder, used from the event loop's thread."""

import sqlite3
from pathlib import Path

from sqlite_utils import Database

from bot.storage.chats import Chats
from bot.storage.deliveries import Deliveries
from bot.storage.feedback import Feedback
from bot.storage.hashes import Hasher
from bot.storage.migrations import migrations
from bot.storage.posts import Posts
from inference.errors import Unavailable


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
            migrations.apply(self.db)
        except (OSError, sqlite3.Error) as error:
            raise Unavailable(
                f"Cannot use the data folder {home} (MEMEBOT_HOME): {error}"
            ) from None
        self.chats = Chats(self.db, hasher)
        self.posts = Posts(self.db, hasher)
        self.feedback = Feedback(self.db, hasher)
        self.deliveries = Deliveries(self.db, hasher)

    def close(self) -> None:
        self.db.close()
