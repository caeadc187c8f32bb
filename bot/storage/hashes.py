"""Keyed hashes, so that the database alone names nobody."""

import hmac
import secrets
from pathlib import Path

from bot.events import Chat, Request
from inference.errors import Unavailable

KEY_BYTES = 32


class Hasher:
    def __init__(self, key_file: Path) -> None:
        if not key_file.exists():
            partial = key_file.with_suffix(".partial")
            partial.touch(mode=0o600)
            partial.write_bytes(secrets.token_bytes(KEY_BYTES))
            partial.replace(key_file)
        self._key = key_file.read_bytes()
        if len(self._key) != KEY_BYTES:
            raise Unavailable(f"{key_file} is damaged. Restore it from a backup, or delete it.")

    def digest(self, *parts: str) -> str:
        message = "\0".join(parts).encode(errors="surrogatepass")
        return hmac.digest(self._key, message, "sha256")[:16].hex()

    def member(self, platform: str, member: str) -> str:
        return self.digest("member", platform, member)

    def sender(self, request: Request) -> str:
        return self.member(request.chat.platform, request.member)

    def chat(self, chat: Chat) -> str:
        """A group keeps its id. A private chat's id would name its member."""
        name = self.digest("chat", chat.platform, chat.id) if chat.private else chat.id
        return f"{chat.platform}:{name}"
