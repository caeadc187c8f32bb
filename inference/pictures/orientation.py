"""Which way is up."""

import struct

from PIL import ExifTags, Image

Turn = Image.Transpose | None

_EXIF_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
# The signs of a, b, c and d in a video's display matrix, with the EXIF number of the same turn.
_MATRIX_ORIENTATIONS: dict[tuple[int, ...], int] = {
    (-1, 0, 0, 1): 2,
    (-1, 0, 0, -1): 3,
    (1, 0, 0, -1): 4,
    (0, 1, 1, 0): 5,
    (0, 1, -1, 0): 6,
    (0, -1, -1, 0): 7,
    (0, -1, 1, 0): 8,
}


def exif_turn(image: Image.Image) -> Turn:
    try:
        return _EXIF_TURNS.get(image.getexif().get(ExifTags.Base.Orientation, 1))
    except (SyntaxError, ValueError, struct.error):  # broken EXIF does not spoil the pixels
        return None


def matrix_turn(display_matrix: bytes) -> Turn:
    a, b, _, c, d = struct.unpack_from("5i", display_matrix)
    signs = tuple((value > 255) - (value < -255) for value in (a, b, c, d))
    return _EXIF_TURNS.get(_MATRIX_ORIENTATIONS.get(signs, 1))


def turned(image: Image.Image, turn: Turn) -> Image.Image:
    return image if turn is None else image.transpose(turn)


def turned_size(size: tuple[int, int], turn: Turn) -> tuple[int, int]:
    sideways = turn in [_EXIF_TURNS[number] for number in (5, 6, 7, 8)]
    return (size[1], size[0]) if sideways else size
