"""Fingerprints of public captions, so that a composed line never repeats one."""

import zlib
from collections.abc import Iterable
from pathlib import Path

import torch

from inference.checkpoints import load_checkpoint, save_checkpoint
from inference.orders import Caption

FILE = "public.safetensors"


def _fingerprint(caption: Caption) -> int:
    return zlib.crc32(caption.key.encode()) - 2**31


def save_public(weights: Path, captions: Iterable[Caption]) -> None:
    prints = torch.tensor(sorted({_fingerprint(c) for c in captions}), dtype=torch.int32)
    save_checkpoint(weights / FILE, {"fingerprints": prints}, {})


class PublicCaptions:
    def __init__(self, weights: Path) -> None:
        self._fingerprints = load_checkpoint(weights / FILE)[0]["fingerprints"].numpy()

    def __contains__(self, caption: Caption) -> bool:
        return _fingerprint(caption) in self._fingerprints
