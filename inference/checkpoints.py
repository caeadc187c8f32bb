"""Tensors and the JSON that explains them, in one safetensors file."""

import json
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from inference.errors import Unavailable


def save_checkpoint(path: Path, tensors: dict[str, Tensor], facts: dict[str, Any]) -> None:
    """Floats are stored at half precision. A crash leaves the previous file whole."""
    stored = {
        name: (tensor.half() if tensor.is_floating_point() else tensor).cpu().contiguous()
        for name, tensor in tensors.items()
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    partial.write_bytes(save(stored, {"facts": json.dumps(facts, separators=(",", ":"))}))
    partial.replace(path)


def load_checkpoint(path: Path) -> tuple[dict[str, Tensor], dict[str, Any]]:
    try:
        with safe_open(path, "pt") as file:
            facts = json.loads(file.metadata()["facts"])
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    except (OSError, SafetensorError, ValueError) as error:
        raise Unavailable(
            f"The model file {path.name} is missing or damaged. "
            "Run `memebot train`, or reinstall memebot."
        ) from error
    return {n: t.float() if t.is_floating_point() else t for n, t in tensors.items()}, facts
