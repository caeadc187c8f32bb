"""MP4, MOV and WebM, without their sound."""

import io
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import av
import numpy as np
from av.video.reformatter import VideoReformatter
from PIL import Image, ImageFilter

from inference import limits
from inference.errors import BadInput
from inference.pictures import checks, colour
from inference.pictures.orientation import matrix_turn, turned, turned_size
from inference.pictures.picture import VIEW_MOMENTS, Frame, Picture, Size, clip_size

_ALPHA_DECODERS = {"vp8": "libvpx", "vp9": "libvpx-vp9"}  # FFmpeg's own drop a sticker's alpha
_HDR_TRANSFERS = (16, 18)  # PQ and HLG, as H.273 numbers them
_BT709 = 1


class Video(Picture):
    animated = True

    def __init__(self, data: bytes, container_format: str) -> None:
        self._data = data
        self._format = container_format
        with self._opened() as stream:
            self._survey(stream)
        with self._opened() as stream:
            first = next(_decoded(stream), None)
            if first is None:
                raise BadInput(checks.DAMAGED)
            matrix = first.side_data.get("DISPLAYMATRIX")
            self._turn = matrix_turn(bytes(matrix)) if matrix else None
            width = first.width * float(stream.sample_aspect_ratio or 1)
            self._stored_size = clip_size((width, first.height))

    @property
    def size(self) -> Size:
        return turned_size(self._stored_size, self._turn)

    def frames(self) -> Iterator[Frame]:
        with self._opened() as stream:
            stream.thread_type = "AUTO"
            scaler = VideoReformatter()
            for frame in _decoded(stream):
                shown = bisect_right(self._times, frame.pts)
                end = self._times[shown] if shown < len(self._times) else self._end
                milliseconds = float((end - frame.pts) * stream.time_base * 1000)
                yield Frame(self._image(frame, scaler), milliseconds, shown / len(self._times))

    def _samples(self) -> list[Image.Image]:
        times = sorted({self._times[int(moment * len(self._times))] for moment in VIEW_MOMENTS})
        samples = []
        with self._opened() as stream:
            scaler = VideoReformatter()
            frames, reached = _decoded(stream), self._times[0]
            for time in times:
                if any(reached < keyframe <= time for keyframe in self._keyframes):
                    stream.container.seek(time, stream=stream)
                    frames = _decoded(stream)
                if frame := next((each for each in frames if each.pts >= time), None):
                    samples.append(self._image(frame, scaler))
                reached = time
        return samples or [next(self.frames()).image]

    @contextmanager
    def _opened(self) -> Iterator[Any]:
        with (
            checks.decoding(av.FFmpegError),
            av.open(io.BytesIO(self._data), "r", self._format, metadata_errors="ignore") as file,
        ):
            stream = file.streams.best("video")
            if stream is None or stream.codec_context is None:
                raise BadInput("That file has no video in it that I can read.")
            yield stream

    def _survey(self, stream: Any) -> None:
        """Reads the packets' times and checks the limits, without decoding."""
        size = stream.width, stream.height
        self._times: list[int] = []
        self._keyframes: list[int] = []
        self._end, file_seconds = 0, 0.0
        checks.require_clip_size(size, stream.frames, limits.MAX_VIDEO_PIXELS)
        for packet in stream.container.demux():
            if packet.pts is None:
                continue
            if packet.is_corrupt:
                raise BadInput(checks.DAMAGED)
            end = packet.pts + (packet.duration or 0)
            file_seconds = max(file_seconds, float(end * packet.time_base))
            if packet.stream is stream and not packet.is_discard:
                self._times.append(packet.pts)
                self._end = max(self._end, end)
                if packet.is_keyframe:
                    self._keyframes.append(packet.pts)
                checks.require_clip_size(size, len(self._times), limits.MAX_VIDEO_PIXELS)
        self._times.sort()
        first, last = self._times[0], self._times[-1]
        if self._end <= last:  # the last frame states no length
            self._end = last + max(1, (last - first) // max(1, len(self._times) - 1))
        if (self._end - first) * stream.time_base > limits.MAX_SECONDS + 0.5:
            raise BadInput(f"That clip is too long: the limit is {limits.MAX_SECONDS} seconds.")
        if file_seconds < 0.9 * (stream.container.duration or 0) / av.time_base - 0.2:
            raise BadInput(checks.DAMAGED)

    def _image(self, frame: Any, scaler: Any) -> Image.Image:
        checks.require_clip_size((frame.width, frame.height), 1, limits.MAX_VIDEO_PIXELS)
        has_alpha = any(component.is_alpha for component in frame.format.components)
        mode, layout = ("RGBA", "rgba") if has_alpha else ("RGB", "rgb24")
        small = scaler.reformat(
            frame, *self._stored_size, layout, interpolation="BICUBIC", threads=1
        )
        plane = small.planes[0]
        image = Image.frombytes(mode, self._stored_size, plane, "raw", mode, plane.line_size)
        if frame.color_trc in _HDR_TRANSFERS:  # as phones film; unmapped, it looks washed out
            image = image.filter(_tone_map(frame.color_trc, frame.color_primaries))
        return turned(colour.opaque_srgb(image, {}, "white"), self._turn)


@cache
def _tone_map(transfer: int, primaries: int) -> ImageFilter.Color3DLUT:
    """FFmpeg's mapping from HDR, sampled into a table, which is far quicker to apply."""
    levels = np.arange(0, 256, 15, dtype=np.uint8)
    lattice = np.stack(np.meshgrid(levels, levels, levels, indexing="ij")[::-1], axis=-1)
    frame = av.VideoFrame.from_ndarray(lattice.reshape(len(levels), -1, 3), "rgb24")
    frame.color_trc, frame.color_primaries = transfer, primaries
    mapped = frame.reformat(dst_color_trc=_BT709, dst_color_primaries=_BT709).to_ndarray()
    return ImageFilter.Color3DLUT(len(levels), mapped.ravel() / 255)


def _decoded(stream: Any) -> Iterator[Any]:
    decoder = stream.codec_context
    has_alpha = any(key.lower() == "alpha_mode" for key in stream.metadata)
    if has_alpha and decoder.name in _ALPHA_DECODERS:
        decoder = av.CodecContext.create(_ALPHA_DECODERS[decoder.name], "r")
    for packet in stream.container.demux(stream):
        yield from (frame for frame in decoder.decode(packet) if frame.pts is not None)
