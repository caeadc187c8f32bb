"""Encoder outputs, kept on disk so that a second or resumed run does not compute them again."""

import uuid
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

import torch
from PIL import Image
from safetensors.torch import load_file, save_file
from torch import Tensor
from tqdm import tqdm

from inference.captioner.encoders import Cnn, SiglipImages, SiglipTexts, to_pixels

BATCH = 8
SHARD = 128
Encode = Callable[[Sequence[str]], Tensor]


def cached(folder: Path, keys: Sequence[str], encode: Encode) -> Tensor:
    """A half-precision row for each key; `encode` sees only the keys that are new."""
    folder.mkdir(parents=True, exist_ok=True)
    known = _read_shards(folder).keys()
    missing = [key for key in dict.fromkeys(keys) if key not in known]
    with tqdm(total=len(missing), desc=folder.name, disable=not missing) as progress:
        for start in range(0, len(missing), SHARD):
            shard = missing[start : start + SHARD]
            _write_shard(folder, shard, encode)
            progress.update(len(shard))
    rows = _read_shards(folder)
    return torch.stack([rows[key] for key in keys])


def _read_shards(folder: Path) -> dict[str, Tensor]:
    return {k: v for shard in folder.glob("*.safetensors") for k, v in load_file(shard).items()}


def _write_shard(folder: Path, keys: Sequence[str], encode: Encode) -> None:
    # Nothing outlives this call: small tensors kept between large ones fragment the heap.
    batches = [encode(keys[start : start + BATCH]) for start in range(0, len(keys), BATCH)]
    rows = (row.half().contiguous() for batch in batches for row in batch)
    partial = folder / f"{uuid.uuid4().hex}.partial"
    save_file(dict(zip(keys, rows, strict=True)), partial)
    partial.rename(partial.with_suffix(".safetensors"))


def read_pixels(data: Path, names: Sequence[str]) -> Tensor:
    return to_pixels([Image.open(data / name).convert("RGB") for name in names])


class Features:
    def __init__(self, cache: Path) -> None:
        self.cache = cache

    _cnn = cached_property(lambda self: Cnn())
    _images = cached_property(lambda self: SiglipImages())
    _texts = cached_property(lambda self: SiglipTexts())

    def grids(self, data: Path, names: Sequence[str]) -> Tensor:
        return cached(self.cache / "grids", names, lambda n: self._cnn(read_pixels(data, n)))

    def pictures(self, data: Path, names: Sequence[str]) -> Tensor:
        folder = self.cache / "pictures"
        return cached(folder, names, lambda n: self._images(read_pixels(data, n))).float()

    def texts(self, texts: Sequence[str]) -> Tensor:
        return cached(self.cache / "texts", texts, lambda batch: self._texts(batch)).float()
