"""The operator's settings, from `MEMEBOT_*` environment variables or a `.env` file."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Literal

from dotenv import dotenv_values
from platformdirs import user_data_path
from pydantic import AfterValidator, BeforeValidator, Field, HttpUrl, SecretStr, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from inference.errors import BadInput

PREFIX, ENV_FILE, ENV_ENCODING = "MEMEBOT_", ".env", "utf-8-sig"


def _shaped_like(pattern: str, source: str) -> AfterValidator:
    def check(secret: SecretStr) -> SecretStr:
        token = secret.get_secret_value().strip()
        if not re.fullmatch(pattern, token, re.ASCII):
            raise ValueError(f"this is not a token. Copy the whole of it from {source}")
        return SecretStr(token)

    return AfterValidator(check)


def _read_operators(listed: str | Iterable[str]) -> frozenset[str]:
    """Only positive ids: a negative one is a group or channel, which many people can write as."""
    names = listed.lower().replace(",", " ").split() if isinstance(listed, str) else list(listed)
    if not all(re.fullmatch("(telegram|discord):[1-9][0-9]*", name) for name in names):
        raise ValueError("give numeric user ids, like this: telegram:12345, discord:67890")
    return frozenset(names)


Operators = Annotated[frozenset[str], NoDecode, BeforeValidator(_read_operators)]
TelegramToken = Annotated[SecretStr, _shaped_like(r"\d+:[\w-]{20,}", "@BotFather")]
DiscordToken = Annotated[
    SecretStr, _shaped_like(r"[\w-]+\.[\w-]+\.[\w-]+", "the Developer Portal's Bot page")
]
LogLevel = Annotated[Literal["DEBUG", "INFO", "WARNING", "ERROR"], BeforeValidator(str.upper)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=PREFIX,
        env_file=ENV_FILE,
        env_file_encoding=ENV_ENCODING,
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
    )

    telegram_token: TelegramToken | None = None
    telegram_api_url: HttpUrl = HttpUrl("https://api.telegram.org")
    discord_token: DiscordToken | None = None
    discord_message_content: bool = False
    web: bool = True
    web_port: int = Field(default=8642, ge=0, le=65535)

    home: Annotated[Path, AfterValidator(Path.expanduser)] = Field(
        default_factory=lambda: user_data_path("memebot")
    )
    light: bool = False
    queue_size: int = Field(default=16, ge=1)
    download_timeout: float = Field(default=30, gt=0)
    log_level: LogLevel = "INFO"

    operators: Operators = frozenset()
    need_consent: bool = False
    privacy_url: HttpUrl | None = None
    retrain_every_hours: float = Field(default=24, ge=0, le=24 * 366)  # 0 turns it off
    retrain_min_votes: int = Field(default=200, ge=1)

    writer_url: HttpUrl | None = None
    writer_model: str | None = None
    writer_key: SecretStr | None = None
    writer_timeout: float = Field(default=10, gt=0)


def load_settings() -> Settings:
    try:
        with _reading_env_file():
            return Settings()
    except ValidationError as error:
        faults = (
            f"{PREFIX}{str(fault['loc'][0]).upper()}: {fault['msg'].removeprefix('Value error, ')}"
            for fault in error.errors()
        )
        raise BadInput("Bad setting. " + "; ".join(faults)) from None


def refuse_misspelt_settings() -> None:
    """A misspelt name would otherwise leave its setting at the default without a word."""
    with _reading_env_file():
        names = {*os.environ, *dotenv_values(ENV_FILE, encoding=ENV_ENCODING)}
    for name in sorted(name.upper() for name in names if name.upper().startswith(PREFIX)):
        field = name.removeprefix(PREFIX).lower()
        close = get_close_matches(field, Settings.model_fields, n=1, cutoff=0.75)
        if close and close[0] != field:
            meant = PREFIX + close[0].upper()
            raise BadInput(f"Bad setting. {name}: there is no such setting. Did you mean {meant}?")


@contextmanager
def _reading_env_file() -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError:
        raise BadInput(f"Bad setting. {ENV_FILE} is not UTF-8 text. Save it as UTF-8.") from None
