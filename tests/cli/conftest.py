import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from bot.cli import main


@pytest.fixture
def memebot(photos, home):
    """Runs a command with `--json` in a folder that holds cat.jpg, coffee.jpg and person.jpg."""
    for name, data in photos.items():
        Path(f"{name}.jpg").write_bytes(data)

    def run(*arguments):
        result = CliRunner().invoke(main, [*arguments, "--json"], catch_exceptions=False)
        result.rows = [json.loads(line) for line in result.stdout.splitlines()]
        return result

    return run
