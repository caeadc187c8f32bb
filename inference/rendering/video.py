"""Writes silent H.264 MP4 and animated WebP, with each frame's own duration."""

import tempfile
from fractions import Fraction
from pathlib import Path
from typing import cast

import av
from av.video.reformatter import Colorspace, VideoReformatter
from PIL import Image

from inference.pictures import Size

_MILLISECOND = Fraction(1, 1000)
_BT709, _SRGB_TRANSFER, _LIMITED_RANGE = 1, 13, 1  # as FFmpeg numbers them
# The encoder, its options and the container's. `faststart` lets a clip play while it downloads.
_SETTINGS = {
    "mp4": ("libx264", {"preset": "veryfast", "crf": "21", "bf": "0"}, {"movflags": "faststart"}),
    "webp": ("libwebp", {"quality": "75", "compression_level": "1"}, {"loop": "0"}),
}


class VideoWriter:
    def __init__(self, extension: str, size: Size) -> None:
        encoder, options, container_options = _SETTINGS[extension]
        self._folder = tempfile.TemporaryDirectory()  # `faststart` needs a real file
        self._path = Path(self._folder.name, f"meme.{extension}")
        self._file = av.open(self._path, "w", options={"fflags": "bitexact", **container_options})
        self._stream = cast(av.VideoStream, self._file.add_stream(encoder, 30, options))
        self._stream.width, self._stream.height = size
        self._stream.pix_fmt = "yuv420p"
        codec = self._stream.codec_context
        self._stream.time_base = codec.time_base = _MILLISECOND
        self._matrix = Colorspace.ITU709 if extension == "mp4" else Colorspace.ITU601
        if extension == "mp4":
            codec.colorspace = codec.color_primaries = _BT709
            codec.color_trc, codec.color_range = _SRGB_TRANSFER, _LIMITED_RANGE
        self._converter = VideoReformatter()
        self._durations: dict[int, int] = {}
        self.bytes_so_far = 0

    def add(self, image: Image.Image, start: float, end: float) -> None:
        frame = self._converter.reformat(
            av.VideoFrame.from_image(image),
            format="yuv420p",
            dst_colorspace=self._matrix,
            dst_color_range="MPEG",
            threads=1,
        )
        frame.pts, frame.time_base = round(start), _MILLISECOND
        self._durations[round(start)] = max(1, round(end) - round(start))
        self._mux(frame)

    def finish(self) -> bytes:
        self._mux(None)
        self._file.close()
        return self._path.read_bytes()

    def close(self) -> None:
        self._file.close()
        self._folder.cleanup()

    def _mux(self, frame: av.VideoFrame | None) -> None:
        for packet in self._stream.encode(frame):
            packet.duration = self._durations.pop(packet.pts or 0)
            self.bytes_so_far += packet.size
            self._file.mux(packet)
