"""The public captions that no line of the bot may copy."""

from collections.abc import Iterator
from pathlib import Path

from inference.orders import Caption
from inference.training.rows import read_rows


def public_captions(data: Path) -> Iterator[Caption]:
    for row in read_rows(data / "memes/captions.jsonl.xz"):
        yield Caption(" ".join(row["boxes"]))
    for row in read_rows(data / "newyorker/captions.jsonl.xz"):
        yield Caption(row["caption"])
    for row in read_rows(data / "titles/photo-titles.jsonl.xz"):
        yield Caption(row["title"])
