"""The found text that the classifier learns from and is measured on."""

import random
import zlib
from pathlib import Path

from inference.captioner.corpus import read_scenes, shipped_files
from inference.training.rows import read_rows

PARTS = ("test", "tuning", *["train"] * 6)


def part_of(key: object) -> str:
    return PARTS[zlib.crc32(str(key).encode()) % len(PARTS)]


def clean_captions(data: Path, part: str) -> dict[str, list[str]]:
    """Mostly harmless text by source, shuffled. Nobody has checked it line by line."""
    rated = read_rows(data / "memes" / "rated.jsonl.xz")
    keyed = {
        "Flickr8k captions": [
            (row["image"], row["captions"][0])
            for row in read_rows(data / "flickr8k" / "captions.jsonl.xz")
        ],
        "Reddit titles": [
            (row["title"], row["title"])
            for row in read_rows(data / "titles" / "photo-titles.jsonl.xz")
        ],
        "New Yorker captions": [
            (row["contest"], row["caption"])
            for row in read_rows(data / "newyorker" / "captions.jsonl.xz")[::10]
        ],
        "Imgflip captions that no rater flagged": [
            (row["boxes"], " | ".join(row["boxes"])) for row in rated if not row["flagged_immoral"]
        ],
    }
    sources = {}
    for name, pairs in keyed.items():
        sources[name] = [text for key, text in pairs if part_of(key) == part]
        random.Random(0).shuffle(sources[name])
    return sources


def corpus_lines(part: str) -> list[str]:
    """The bot's own captions, shuffled."""
    captions = [line.caption for scene in read_scenes(*shipped_files()) for line in scene.lines]
    lines = [" | ".join(filter(None, (caption.top, caption.bottom))) for caption in captions]
    random.Random(0).shuffle(lines)
    return [line for line in lines if part_of(line) == part]
