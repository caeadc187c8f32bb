"""What is known of a person: a name for the leaderboard, their consent, or their opt-out."""

from dataclasses import dataclass

from sqlite_utils import Database

from bot.events import Request
from bot.storage.hashes import Hasher


@dataclass(frozen=True)
class Members:
    db: Database
    hasher: Hasher

    def is_left_out(self, request: Request) -> bool:
        return self.db.table("left_out").count_where("member = ?", self._key(request)[1:]) > 0

    def has_agreed(self, request: Request) -> bool:
        return (
            self.db.table("consents").count_where("(chat, member) = (?, ?)", self._key(request)) > 0
        )

    def person(self, request: Request) -> str | None:
        """The hash to file something under. None for a shared id, or one who is left out."""
        if request.anonymous or self.is_left_out(request):
            return None
        return self.hasher.sender(request)

    def agree(self, request: Request) -> None:
        """Ends an opt-out everywhere, but consent holds for this chat alone."""
        key = self._key(request)
        with self.db.atomic():
            self.db.execute("DELETE FROM left_out WHERE member = ?", key[1:])
            self.db.execute("INSERT OR IGNORE INTO consents VALUES (?, ?)", key)

    def keep_name(self, request: Request) -> None:
        if request.name and self.person(request):
            row = [*self._key(request), request.name]
            self.db.execute("INSERT OR REPLACE INTO names VALUES (?, ?, ?)", row)

    def note_private_chat(self, request: Request) -> None:
        """So that `/forgetme` finds it from any other chat."""
        if request.chat.private and not (request.guest or request.scheduled):
            self.db.execute("INSERT OR IGNORE INTO private_chats VALUES (?, ?)", self._key(request))

    def _key(self, request: Request) -> list[str]:
        return [self.hasher.chat(request.chat), self.hasher.sender(request)]
