"""Measures the renderer. Needs the packages pyvips[binary] and meme-generator for `peers`.

python -m benchmarks.rendering peers
python -m benchmarks.rendering formats
python -m benchmarks.rendering placement --data FOLDER
"""

import io
import os
import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

os.environ.update(OMP_NUM_THREADS="1", VIPS_CONCURRENCY="1", RAYON_NUM_THREADS="1")

import click
import numpy as np
from PIL import Image, ImageDraw

from inference.orders import Caption, Style, Target
from inference.pictures import open_picture
from inference.rendering import render
from inference.rendering.meme import lay_out
from tests.pictures import samples

CAPTION = Caption("When the code works", "and you don't know why")


@click.group()
def main() -> None:
    """Times are medians of CPU time, over all threads."""


def memebot(data: bytes, target: Target = Target()) -> bytes:  # noqa: B008
    return render(open_picture(data), CAPTION, Style.CLASSIC, target).data


def with_pyvips(data: bytes) -> bytes:
    """The same job: the same font, box and outline, drawn once and laid over every frame."""
    import pyvips

    from inference.rendering.packages import packaged_file

    animated = data.startswith(b"GIF")
    image = pyvips.Image.new_from_buffer(data, "n=-1" if animated else "", access="sequential")
    width, height = image.width, image.get_page_height()
    font_file = str(packaged_file("fontpkg-anton", "files/*.ttf"))
    radius = round(width / 170)
    letters = pyvips.Image.black(width, height)
    for edge, words in enumerate((CAPTION.top, CAPTION.bottom)):
        text = pyvips.Image.text(words.upper(), font=f"Anton {width // 10}", fontfile=font_file)
        y = height - text.height - 3 * radius if edge else 3 * radius
        letters = letters.insert(text, (width - text.width) // 2, y)
    outline = (letters.gaussblur(radius / 2) * 12).cast("uchar")
    overlay = letters.bandjoin([letters, letters, outline]).copy(interpretation="srgb")
    if animated:
        overlay = overlay.copy_memory().replicate(1, image.height // height)
    meme = image.composite2(overlay, "over")[:3]
    return meme.gifsave_buffer(effort=1, dither=0) if animated else meme.jpegsave_buffer(Q=88)


def with_meme_generator(data: bytes) -> bytes:
    """Its one template that captions any picture and needs no downloaded files."""
    import meme_generator

    image = meme_generator.Image("picture", data)
    result = meme_generator.get_meme("universal").generate([image], [CAPTION.text], {})
    if not isinstance(result, bytes):
        raise click.ClickException(f"meme-generator failed: {result!r}")
    return result


def recode_only(data: bytes) -> bytes:
    """The least that any JPEG meme can cost."""
    file = io.BytesIO()
    Image.open(io.BytesIO(data)).save(file, "JPEG", quality=88)
    return file.getvalue()


def milliseconds(jobs: dict[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    """The jobs take turns, so that a busy machine slows them alike. The first round warms up."""
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(rounds + 1):
        for name, job in jobs.items():
            start = time.process_time()
            job()
            times[name].append(1000 * (time.process_time() - start))
    return {name: statistics.median(each[1:]) for name, each in times.items()}


def fidelity(source: bytes, meme: bytes) -> float:
    """PSNR in dB over the middle of the picture, which no tool's text touches."""
    before, after = (Image.open(io.BytesIO(data)) for data in (source, meme))
    errors = []
    for index in range(0, getattr(before, "n_frames", 1), 7):
        before.seek(index)
        after.seek(index)
        frames = before.convert("RGB"), after.convert("RGB")
        if after.width != before.width:
            return float("nan")
        box = 0, before.height // 3, before.width, 2 * before.height // 3
        old, new = (np.asarray(frame.crop(box), float) for frame in frames)
        errors.append(np.square(old - new).mean())
    return 10 * np.log10(255**2 / max(statistics.mean(errors), 1e-3))


@main.command()
def peers() -> None:
    """Decode to encode, beside pyvips and meme-generator."""
    import pyvips

    pyvips.cache_set_max(0)  # or it would answer a repeated job from memory
    inputs = {
        "1280×960 JPEG": (samples.saved(samples.photo((1280, 960)), "JPEG", quality=90), 25),
        "480×360 GIF, 50 frames": (samples.animation(list(samples.pan((480, 360), 50))), 5),
    }
    for label, (data, rounds) in inputs.items():
        tools = {"memebot": memebot, "pyvips": with_pyvips, "meme-generator": with_meme_generator}
        if "JPEG" in label:
            tools["Pillow, no text"] = recode_only
        times = milliseconds({name: partial(tool, data) for name, tool in tools.items()}, rounds)
        click.echo(label)
        for name, tool in tools.items():
            meme = tool(data)
            click.echo(
                f"  {name:16}{times[name]:8.1f} ms {times[name] / times['memebot']:5.1f}×"
                f"{len(meme) / 1000:8.0f} kB {fidelity(data, meme):5.1f} dB"
            )


@main.command()
def formats() -> None:
    """A small and a large input of every format, and each kind of output."""

    def report(label: str, data: bytes, target: Target) -> None:
        start = time.process_time()
        meme = memebot(data, target)
        spent = 1000 * (time.process_time() - start)
        if spent < 1000:
            spent = milliseconds({label: partial(memebot, data, target)}, 3)[label]
        click.echo(f"{label:40}{spent:8.0f} ms{len(meme) / 1000:8.0f} kB")

    for width, height in ((640, 480), (4032, 3024)):
        photo = samples.photo((width, height))
        for kind in ("JPEG", "PNG", "WEBP", "AVIF", "HEIF"):
            report(f"{kind} {width}×{height} to jpg", samples.saved(photo, kind), Target())
        for out in ("png", "webp"):
            report(f"JPEG {width}×{height} to {out}", samples.saved(photo, "JPEG"), Target(out))
    report("JPEG 8160×6120 to jpg", samples.saved(samples.photo((8160, 6120)), "JPEG"), Target())
    for size in ((480, 360), (1280, 720)):
        frames = list(samples.pan(size, 50))
        clips = {kind: samples.animation(frames, kind) for kind in ("GIF", "PNG", "WEBP", "AVIF")}
        clips |= {kind.upper(): samples.video(frames, kind) for kind in ("mp4", "webm")}
        for kind, data in clips.items():
            for out in ("mp4", "gif", "webp") if kind == "MP4" else ("mp4",):
                report(f"{kind} {size[0]}×{size[1]}×50 to {out}", data, Target("jpg", out))
    long_clip = samples.video(samples.pan((1280, 720), 900), rate=30)
    for out in ("mp4", "gif"):
        report(f"MP4 1280×720×900 to {out} in 10 MiB", long_clip, Target("jpg", out, 10 * 2**20))


@main.command()
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True)
@click.option("--pictures", default=60, help="How many to take from each folder.")
def placement(data: Path, pictures: int) -> None:
    """How often a caption covers what slow, full-size detection finds."""
    from rapidocr import RapidOCR

    from inference.rendering import detection

    reader = RapidOCR(
        params={"Global.log_level": "error", "EngineConfig.onnxruntime.intra_op_num_threads": 1}
    )
    for folder in ("ocr", "macros", "photos/coco"):
        paths = sorted(path for path in (data / folder).rglob("*.*") if path.suffix != ".jsonl")
        counts = dict.fromkeys(("classic face", "auto face", "classic text", "auto text", "bar"), 0)
        times = []
        chosen = paths[:: max(1, len(paths) // pictures)][:pictures]
        for path in chosen:
            picture = open_picture(path.read_bytes())
            image = next(picture.frames()).image
            start = time.process_time()
            layouts = {"auto": lay_out(picture, CAPTION, Style.AUTO)}
            times.append(1000 * (time.process_time() - start))
            layouts["classic"] = lay_out(picture, CAPTION, Style.CLASSIC)
            counts["bar"] += layouts["auto"].size != picture.size
            found = detection.faces(image, sides=(640,))
            read = reader(image, use_cls=False)
            lines = zip(read.boxes, read.txts, strict=True) if read.txts else ()
            reference = {
                "face": [np.multiply(box, image.size * 2) for box, sure in found if sure > 0.5],
                "text": [[*box.min(0), *box.max(0)] for box, words in lines if len(words) > 2],
            }
            for style, layout in layouts.items():
                covered = Image.new("1", layout.size)
                for label in layout.labels:
                    ImageDraw.Draw(covered).rectangle(label.box, fill=1)
                for kind, boxes in reference.items():
                    areas = (
                        covered.crop(tuple(np.add(box, layout.picture_at * 2))) for box in boxes
                    )
                    counts[f"{style} {kind}"] += any(np.mean(area) > 0.15 for area in areas)
        click.echo(f"{folder}, {len(chosen)} pictures: {counts}, {statistics.median(times):.0f} ms")


if __name__ == "__main__":
    main()
