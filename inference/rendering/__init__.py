"""Puts a caption on a picture and encodes the result for its destination."""

from inference.rendering.meme import render

__all__ = ["render"]
