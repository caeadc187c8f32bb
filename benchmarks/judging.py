"""Blind judging: contact sheets, shuffled captions, and the tally of a judge's scores."""

import json
import random
import re
import string
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont, ImageOps

COLUMNS, ROWS, TILE = 3, 2, 450
# For each picture, the caption that each writer gave it.
Entries = Mapping[str, Mapping[str, str]]


def write_sheets(entries: Entries, data: Path, folder: Path) -> None:
    """The judge gets `folder/judge`, where nothing says who wrote a caption."""
    (folder / "judge").mkdir(parents=True, exist_ok=True)
    names, chance, key, rows = list(entries), random.Random(0), {}, []
    chance.shuffle(names)
    for start in range(0, len(names), COLUMNS * ROWS):
        sheet = f"sheet-{start // (COLUMNS * ROWS) + 1:02}.jpg"
        on_sheet = names[start : start + COLUMNS * ROWS]
        _contact_sheet([data / name for name in on_sheet], start + 1).save(folder / "judge" / sheet)
        rows.append(f"\n{sheet}")
        for number, name in enumerate(on_sheet, start + 1):
            captions = sorted(set(entries[name].values()))
            chance.shuffle(captions)
            for letter, caption in zip(string.ascii_lowercase, captions, strict=False):
                writers = [writer for writer, text in entries[name].items() if text == caption]
                key[f"{number}{letter}"] = {"picture": name, "caption": caption, "writers": writers}
                rows.append(f"{number}{letter} {caption}")
    (folder / "judge" / "captions.txt").write_text("\n".join(rows) + "\n", encoding="utf-8")
    (folder / "key.json").write_text(json.dumps(key))


def read_scores(folder: Path) -> dict[str, list[tuple[str, str, int]]]:
    """Each writer's (picture, caption, score), from the `12a=4` entries of `scores*.txt`."""
    key, by_writer = json.loads((folder / "key.json").read_text()), defaultdict(list)
    for path in sorted((folder / "judge").glob("scores*.txt")):
        for label, score in dict(re.findall(r"(\d+[a-z])=([1-5])", path.read_text())).items():
            for writer in key[label]["writers"]:
                by_writer[writer].append((key[label]["picture"], key[label]["caption"], int(score)))
    return by_writer


def _contact_sheet(paths: Sequence[Path], first_number: int) -> Image.Image:
    sheet = Image.new("RGB", (COLUMNS * TILE, ROWS * TILE), "white")
    draw, font = ImageDraw.Draw(sheet), ImageFont.load_default(24)
    for position, path in enumerate(paths):
        x, y = position % COLUMNS * TILE, position // COLUMNS * TILE
        sheet.paste(ImageOps.contain(Image.open(path).convert("RGB"), (TILE - 8,) * 2), (x, y))
        draw.rectangle((x, y, x + 50, y + 28), fill="yellow")
        draw.text((x + 4, y), str(first_number + position), fill="black", font=font)
    return sheet
