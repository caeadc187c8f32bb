"""GIF, APNG, and animated WebP and AVIF."""

from collections.abc import Callable, Iterator

from PIL import Image

from inference import limits
from inference.pictures import checks, colour
from inference.pictures.orientation import exif_turn, turned, turned_size
from inference.pictures.picture import VIEW_MOMENTS, Frame, Picture, Size, clip_size, resized

# Browsers and chat apps show a frame of 10 ms or less for 100 ms, and files are made to suit them.
_IGNORED_DELAY = 10
_USUAL_DELAY = 100


class Animation(Picture):
    animated = True

    def __init__(self, reopen: Callable[[], Image.Image], frame_count: int) -> None:
        self._reopen = reopen
        source = reopen()
        # An APNG may begin with a stand-in for viewers that cannot animate.
        self._indices = range(1 if source.info.get("default_image") else 0, frame_count)
        self._turn = exif_turn(source)
        self._stored_size = clip_size(source.size)
        self._colour_info = dict(source.info)

    @property
    def size(self) -> Size:
        return turned_size(self._stored_size, self._turn)

    def frames(self) -> Iterator[Frame]:
        with checks.decoding(), self._reopen() as source:
            for index in self._indices:
                image = self._read(source, index)
                delay = source.info.get("duration", 0)
                shown = delay if delay > _IGNORED_DELAY else _USUAL_DELAY
                yield Frame(image, shown, (index + 1) / self._indices.stop)

    def _samples(self) -> list[Image.Image]:
        indices = {self._indices[int(moment * len(self._indices))] for moment in VIEW_MOMENTS}
        with checks.decoding(), self._reopen() as source:
            return [self._read(source, index) for index in sorted(indices)]

    def _read(self, source: Image.Image, index: int) -> Image.Image:
        while source.tell() < index:
            source.seek(source.tell() + 1)
            # A GIF's later frame can be larger than its header said.
            checks.require_clip_size(source.size, self._indices.stop, limits.MAX_ANIMATION_PIXELS)
        source.load()
        image = resized(colour.eight_bit(source), self._stored_size)
        if image is source:  # which the next frame will overwrite
            image = image.copy()
        return turned(colour.opaque_srgb(image, self._colour_info, "white"), self._turn)
