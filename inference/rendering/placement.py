"""The automatic style: classic lettering where it hides nothing, and otherwise a bar."""

from collections.abc import Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageStat

from inference.orders import Caption
from inference.pictures import Picture, Size
from inference.rendering import styles
from inference.rendering.layout import Layout

_GRID = 200  # what to keep clear is marked on a square of this side, stretched over the picture
_MOSTLY_TEXT = 0.1  # of the area: a screenshot or a finished meme, which more capitals would crowd
_THICKEST_LINE = 24  # on the grid
_LONGEST_SHAPE = 3
_LEAST_BOLD_EM = 0.062  # of the unit; smaller than this, text reads better in a bar


class _Findings(NamedTuple):
    keep_clear: Image.Image
    mostly_text: bool


_findings: WeakKeyDictionary[Picture, _Findings] = WeakKeyDictionary()


def unobtrusive(picture: Picture, caption: Caption) -> Layout:
    for layout in _classic_layouts(picture.size, caption):
        if picture not in _findings:
            _findings[picture] = _survey(picture)
        keep_clear, mostly_text = _findings[picture]
        if mostly_text:
            break
        if not any(_covers(label.box, layout.size, keep_clear) for label in layout.labels):
            return layout
    return styles.bar(picture.size, caption)


def _classic_layouts(size: Size, caption: Caption) -> Iterator[Layout]:
    """The readable ones, best first: as written, then all at the bottom, then all at the top."""
    if max(size) > _LONGEST_SHAPE * min(size):
        return
    together = f"{caption.top}\n{caption.bottom}"
    arrangements = [caption, Caption("", together)]
    if caption.bottom:
        arrangements.append(Caption(together))
    for arrangement in arrangements:
        classic = styles.Classic(size, arrangement)
        for zoom in (1, 0.8, 0.62):
            layout = classic.layout(zoom)
            smallest = min(label.block.em for label in layout.labels)
            if layout.size != size or smallest < _LEAST_BOLD_EM * styles.unit_of(size):
                break
            yield layout


def _survey(picture: Picture) -> _Findings:
    from inference.rendering import detection

    mask = Image.new("L", (_GRID, _GRID))
    mostly_text = False
    for view in picture.views():
        lines = detection.text_mask(view).resize(mask.size, Image.Resampling.BILINEAR)
        # Only the middle of each line is marked, so it is widened to take in whole letters.
        grown = lines.filter(ImageFilter.BoxBlur(3)).point(lambda level: 255 * (level > 24))
        # The detector takes some animals for one huge letter. That is still worth keeping clear.
        if (
            ImageStat.Stat(lines.filter(ImageFilter.BoxBlur(_THICKEST_LINE / 2))).extrema[0][1]
            < 250
        ):
            mostly_text |= ImageStat.Stat(grown).mean[0] / 255 > _MOSTLY_TEXT
        mask = ImageChops.lighter(mask, grown)
        for box, _ in detection.faces(view):
            ImageDraw.Draw(mask).rectangle([side * _GRID for side in box], fill=255)
    return _Findings(mask, mostly_text)


def _covers(box: tuple[int, int, int, int], size: Size, mask: Image.Image) -> bool:
    left, top, right, bottom = (
        side * _GRID / whole for side, whole in zip(box, size * 2, strict=True)
    )
    return mask.crop((left, top, right, bottom)).getbbox() is not None
