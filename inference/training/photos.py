"""The public pictures that training reads, and which of them it must leave alone."""

import zlib
from dataclasses import dataclass
from pathlib import Path

from inference.errors import BadInput
from inference.training.rows import read_rows

PHOTO_FOLDERS = ("photos/coco", "photos/imagenet")
DRAWN_FOLDERS = ("memes/templates", "newyorker/cartoons")
# One picture in this many is held out for judging captions.
HELD_OUT_ONE_IN = {"photos/coco": 2, "photos/imagenet": 12, "newyorker/cartoons": 5}


@dataclass(frozen=True)
class FlickrPhoto:
    name: str
    split: str
    captions: tuple[str, ...]


def is_held_out(name: str) -> bool:
    """`name` is a path below the data folder."""
    one_in = HELD_OUT_ONE_IN.get(name.rpartition("/")[0])
    return one_in is not None and zlib.crc32(name.encode()) % one_in == 0


def pictures_in(data: Path, *folders: str) -> list[str]:
    for folder in folders:
        if not (data / folder).is_dir():
            raise BadInput(f"{data} has no folder {folder}. See docs/training.md for the layout.")
    return [f"{f}/{path.name}" for f in folders for path in sorted((data / f).iterdir())]


def flickr_photos(data: Path) -> list[FlickrPhoto]:
    rows = read_rows(data / "flickr8k/captions.jsonl.xz")
    return [FlickrPhoto(f"flickr8k/{r['image']}", r["split"], tuple(r["captions"])) for r in rows]


def training_pictures(data: Path) -> list[str]:
    others = pictures_in(data, *PHOTO_FOLDERS, *DRAWN_FOLDERS)
    flickr = [photo.name for photo in flickr_photos(data) if photo.split == "train"]
    return [name for name in others if not is_held_out(name)] + flickr
