"""The operator's settings, from `MEMEBOT_*` environment variables or a `.env` file."""

from pathlib import Path

from platformdirs import user_data_path
from pydantic import Field, HttpUrl, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from inference.errors import BadInput


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="MEMEBOT_",
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
    )

    home: Path = Field(default_factory=lambda: user_data_path("memebot"))
    light: bool = False
    writer_url: HttpUrl | None = None
    writer_model: str | None = None
    writer_key: SecretStr | None = None
    writer_timeout: float = Field(default=10, gt=0)


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        faults = (f"MEMEBOT_{str(e['loc'][0]).upper()}: {e['msg']}" for e in error.errors())
        raise BadInput("Bad setting. " + "; ".join(faults)) from None
