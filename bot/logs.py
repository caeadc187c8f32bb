"""Logging that keeps secrets and members' messages out, tracebacks included."""

import logging
import re

from bot.settings import Settings

INTERACTION_TOKEN = r"(?<=/)[\w-]{60,}"  # in the path of Discord's reply URLs
# Below these levels the libraries log URLs with tokens, or whole messages.
LIBRARY_LEVELS = {
    "apscheduler": logging.WARNING,  # it would log every run of every job
    "httpx": logging.WARNING,
    "httpx2": logging.WARNING,
    "httpcore": logging.WARNING,
    "telegram": logging.WARNING,
    "discord": logging.WARNING,
    "discord.client": logging.ERROR,  # its warnings are about voice support
}


class RedactingFormatter(logging.Formatter):
    def __init__(self, settings: Settings) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        secrets = (settings.telegram_token, settings.discord_token, settings.writer_key)
        # URLs spell a Telegram token's colon in two ways, so match the part after it.
        hidden = [secret.get_secret_value().rpartition(":")[2] for secret in secrets if secret]
        if settings.writer_url and settings.writer_url.password:
            hidden.append(settings.writer_url.password)
        self._secret = re.compile(
            "|".join([*map(re.escape, filter(None, hidden)), INTERACTION_TOKEN])
        )

    def format(self, record: logging.LogRecord) -> str:
        return self._secret.sub("[hidden]", super().format(record))


def configure_logging(settings: Settings) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(RedactingFormatter(settings))
    logging.basicConfig(level=settings.log_level, handlers=[handler], force=True)
    logging.captureWarnings(True)
    for name, level in LIBRARY_LEVELS.items():
        logging.getLogger(name).setLevel(level)
