"""Where models come from: the package's own weights, and Hugging Face."""

from importlib.resources import files
from pathlib import Path

from inference.errors import Unavailable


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


def current_weights(home: Path) -> Path:
    """The model that the operator last trained in this data folder, or else the shipped one."""
    pointer = home / "models" / "current"
    return pointer.with_name(pointer.read_text()) if pointer.exists() else shipped_weights()


def promote(weights: Path) -> None:
    """Make this folder of `models` the current one, in a single step."""
    partial = weights.with_name("current.partial")
    partial.write_text(weights.name)
    partial.replace(weights.with_name("current"))
