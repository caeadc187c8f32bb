"""The public data's JSON Lines files."""

import json
import lzma
from pathlib import Path
from typing import Any

from inference.errors import BadInput


def read_rows(path: Path) -> list[dict[str, Any]]:
    if not path.is_file():
        raise BadInput(f"{path} is missing. See docs/training.md for the layout.")
    with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]
