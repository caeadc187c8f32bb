import re
from pathlib import Path

import pytest

from bot.settings import Settings, load_settings, refuse_misspelt_settings
from inference.errors import BadInput
from tests.chat.fakes.telegram import TOKEN

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    "content",
    [
        f"MEMEBOT_TELEGRAM_TOKEN={TOKEN}",
        f"\ufeffMEMEBOT_TELEGRAM_TOKEN={TOKEN}\r\n\r\nMEMEBOT_DISCORD_TOKEN=\r\n",
        f'# mine\nexport memebot_telegram_token = " {TOKEN} "  # new\nOTHER_PROGRAM=1\n',
    ],
)
def test_an_env_file_as_people_save_it(content):
    Path(".env").write_bytes(content.encode())
    refuse_misspelt_settings()
    assert load_settings().telegram_token.get_secret_value() == TOKEN


@pytest.mark.parametrize(
    ("content", "named"),
    [
        (b"MEMEBOT_WEB_PORT=80000", "MEMEBOT_WEB_PORT"),
        (b"MEMEBOT_TELEGRAM_TOKEN=4242", "MEMEBOT_TELEGRAM_TOKEN: this is not a token"),
        (b"MEMEBOT_TELEGRAM_TOKN=4242", "Did you mean MEMEBOT_TELEGRAM_TOKEN"),
        (b"MEMEBOT_OPERATORS=@alice", "MEMEBOT_OPERATORS: give numeric user ids"),
        (b"MEMEBOT_OPERATORS=telegram:-100", "MEMEBOT_OPERATORS"),
        (b"MEMEBOT_LOG_LEVEL=loud", "MEMEBOT_LOG_LEVEL"),
        ("MEMEBOT_LIGHT=true".encode("utf-16"), "Save it as UTF-8"),
    ],
)
def test_a_bad_setting_names_itself(content, named):
    Path(".env").write_bytes(content)
    with pytest.raises(BadInput, match=named):
        refuse_misspelt_settings()
        load_settings()


def test_the_example_file_changes_no_default():
    defaults = load_settings()
    Path(".env").write_text((ROOT / ".env.example").read_text())
    assert load_settings() == defaults


@pytest.mark.parametrize("page", [".env.example", "docs/settings.md"])
def test_every_setting_is_documented(page):
    documented = set(re.findall(r"MEMEBOT_(\w+)", (ROOT / page).read_text()))
    assert documented == {name.upper() for name in Settings.model_fields}
