"""Where models come from: the package's own weights, and Hugging Face."""

import hashlib
import os
from importlib.resources import files
from pathlib import Path

from inference.errors import Unavailable

CAPTIONER_FILE = "captioner.safetensors"


def shipped_weights() -> Path:
    return Path(str(files("memebot_weights")))


def pretrained_file(repository: str, filename: str) -> Path:
    """A file of a pretrained model. It downloads once, with progress, and then needs no network."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(repository, filename)
    if isinstance(cached, str):
        return Path(cached)
    try:
        return Path(hf_hub_download(repository, filename))
    except Exception as error:
        raise Unavailable(
            f"Could not download {filename} of {repository} from huggingface.co "
            f"({type(error).__name__}). Check the connection and the free disk space, then try "
            "again. Each model downloads only once."
        ) from error


def model_version(weights: Path) -> str:
    """The short id that each post records."""
    return hashlib.sha256((weights / CAPTIONER_FILE).read_bytes()).hexdigest()[:8]


def current_weights(home: Path) -> Path:
    """The live model of this data folder: the last one promoted, or else the shipped one."""
    try:
        name = (home / "models" / "current").read_text().strip()
    except FileNotFoundError:
        return shipped_weights()
    weights = home / "models" / name
    return weights if name and weights.is_dir() else shipped_weights()


def promote(weights: Path) -> None:
    """Make this folder of `models` the current one, in a single step."""
    partial = weights.with_name("current.partial")
    partial.write_text(weights.name)
    # After a power cut, the pointer must not be on the disk without the files that it names.
    for path in [*filter(Path.is_file, weights.iterdir()), partial]:
        with path.open("rb") as file:
            os.fsync(file)
    partial.replace(weights.with_name("current"))


def promote_shipped(home: Path) -> None:
    (home / "models" / "current").unlink(missing_ok=True)
