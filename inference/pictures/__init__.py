"""Turns the bytes that someone sent into upright sRGB frames."""

from inference.pictures.opening import open_picture
from inference.pictures.picture import Frame, Picture, Size

__all__ = ["Frame", "Picture", "Size", "open_picture"]
