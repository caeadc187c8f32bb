"""Finds fonts and networks inside installed packages, without importing them."""

from importlib.util import find_spec
from pathlib import Path

from inference.errors import Unavailable


def packaged_file(package: str, pattern: str) -> Path:
    spec = find_spec(package.replace("-", "_"))
    if spec and spec.origin and (paths := sorted(Path(spec.origin).parent.glob(pattern))):
        return paths[0]
    raise Unavailable(f"Drawing this meme needs a package that is missing: pip install {package}")
