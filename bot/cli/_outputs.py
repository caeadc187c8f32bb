"""Where `memebot meme` writes. It overwrites only a file that `-o` names outright."""

import itertools
import os
from collections.abc import Sequence
from pathlib import Path

import click

from inference.errors import BadInput
from inference.orders import ANIMATION_FORMATS, STILL_FORMATS, Rendered, Target


class Outputs:
    def __init__(self, option: str | None, inputs: Sequence[str], count: int) -> None:
        self.file: Path | None = None
        self.folder = Path(option or ".")
        self.target = Target()
        if option is None or option.endswith(("/", os.sep)) or self.folder.is_dir():
            return
        self.file, self.folder = Path(option), Path(option).parent
        self.numbered = count > 1
        self.extension = self.file.suffix[1:].lower().replace("jpeg", "jpg")
        if len(inputs) > 1:
            raise click.UsageError("With several files, -o must be a folder, such as -o memes/")
        if self.extension not in STILL_FORMATS | ANIMATION_FORMATS:
            raise click.UsageError("-o must end in /, .jpg, .png, .webp, .gif or .mp4")
        if self.file.exists() and Path(inputs[0]).exists() and self.file.samefile(inputs[0]):
            raise click.UsageError("-o names the input picture, which would be lost")
        self.target = Target(
            self.extension if self.extension in STILL_FORMATS else Target.still_format,
            self.extension if self.extension in ANIMATION_FORMATS else Target.animation_format,
        )

    def write(self, source: str, meme: Rendered) -> Path:
        if self.file and meme.extension != self.extension:
            kind, formats = (
                ("an animation", ANIMATION_FORMATS) if meme.animated else ("a still", STILL_FORMATS)
            )
            raise BadInput(f"This is {kind}, so -o must end in .{', .'.join(formats)} or /.")
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            path = self._path(source, meme.extension)
            path.write_bytes(meme.data)
        except OSError as error:
            raise BadInput(f"Cannot write to {self.folder}: {error.strerror}.") from None
        return path

    def _path(self, source: str, extension: str) -> Path:
        if self.file and not self.numbered:
            return self.file
        stem = self.file.stem if self.file else f"{Path(source).stem}-meme"
        endings = itertools.chain([""], (f"-{number}" for number in itertools.count(2)))
        paths = (self.folder / f"{stem}{ending}.{extension}" for ending in endings)
        return next(path for path in paths if not path.exists())
