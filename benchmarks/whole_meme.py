"""One warm automatic meme beside one fp32 VGG16 pass, interleaved in one run.

python -m benchmarks.whole_meme PHOTO...
"""

import statistics
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import click
import torch
from torchvision.models import vgg16

from inference.maker import MemeMaker
from inference.orders import Order


@click.command()
@click.argument("photos", nargs=-1, required=True, type=Path)
def main(photos: tuple[Path, ...]) -> None:
    vgg, pixels = vgg16().eval().requires_grad_(False), torch.rand(1, 3, 224, 224)
    maker, light = MemeMaker(), MemeMaker(light=True)
    maker.warm_up()
    light.warm_up()
    seconds = defaultdict(list)
    for photo in photos:
        order = Order(photo.read_bytes(), alt_text=False)
        jobs: dict[str, Callable[[], object]] = {
            "VGG16": partial(vgg, pixels),
            "meme": partial(maker.make, order),
            "alt text for it": partial(maker.describe, order.picture),
            "another one": partial(maker.make, replace(order, seed=1)),
            "light meme": partial(light.make, order),
        }
        for name, job in jobs.items():
            start = time.perf_counter()
            job()
            seconds[name].append(time.perf_counter() - start)
    for name, times in seconds.items():
        median = statistics.median(times)
        ratio = median / statistics.median(seconds["VGG16"])
        print(f"{name:16} {median * 1000:5.0f} ms  {ratio:.2f} VGG16 passes")


if __name__ == "__main__":
    main()
