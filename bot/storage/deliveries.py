"""Which requests have been seen, so that one delivered twice counts once."""

from dataclasses import dataclass

from sqlite_utils import Database

from bot.events import Request
from bot.storage.hashes import Hasher

KEEP_SECONDS = 2 * 24 * 3600  # Telegram holds an update for a day at most


@dataclass(frozen=True)
class Deliveries:
    db: Database
    hasher: Hasher

    def claim(self, request: Request) -> bool:
        """True the first time only."""
        key = self.hasher.digest("request", request.chat.platform, request.chat.id, request.id)
        with self.db.atomic():
            self.db.execute(
                "DELETE FROM deliveries WHERE created_at < strftime('%s') - ?", [KEEP_SECONDS]
            )
            added = self.db.execute("INSERT OR IGNORE INTO deliveries (request) VALUES (?)", [key])
        return added.rowcount == 1
