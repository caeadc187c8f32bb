"""Corpus BLEU of the describer on Flickr8k, beside a plain VGG16-LSTM trained the same way.

python benchmarks/descriptions.py --data DIR [--split dev] [--no-baseline]
"""

from collections.abc import Sequence
from pathlib import Path

import click
import torch
from sacrebleu import BLEU
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn.functional import normalize
from torchvision.models import vgg16

from bot.settings import load_settings
from inference.captioner import describer
from inference.captioner.decoder import GRID_SIZE, Decoder
from inference.captioner.encoders import Frozen, imagenet_scale
from inference.captioner.eyes import Lens, Sight
from inference.hub import pretrained_file, shipped_weights
from inference.training.describer import plain_words, train_describer
from inference.training.features import Features, cached, read_pixels
from inference.training.lens import narrow_all
from inference.training.photos import FlickrPhoto, flickr_photos


class Vgg16(Frozen):
    """Up to its second fully connected layer, the classic picture encoder."""

    def __init__(self) -> None:
        network = vgg16()
        weights = load_file(pretrained_file("timm/vgg16.tv_in1k", "model.safetensors"))
        names = {"pre_logits.fc1": "classifier.0", "pre_logits.fc2": "classifier.3"}
        state = {}
        for name, tensor in weights.items():
            layer, _, kind = name.rpartition(".")
            if layer != "head.fc":
                state[f"{names.get(layer, layer)}.{kind}"] = (
                    tensor.flatten(1) if layer in names and kind == "weight" else tensor
                )
        network.classifier = nn.Sequential(*network.classifier[:5])
        network.load_state_dict(state)
        super().__init__(network.to(memory_format=torch.channels_last))

    def __call__(self, pixels: Tensor) -> Tensor:
        features = self.network(imagenet_scale(pixels).to(self.device, self.dtype))
        return normalize(features.float().cpu(), dim=-1)


def report(
    name: str, decoder: Decoder, photos: Sequence[FlickrPhoto], grids: Tensor, hints: Tensor
) -> None:
    sights = (Sight(grid.float(), hint) for grid, hint in zip(grids, hints, strict=True))
    said = [" ".join(describer.describe_in_words(decoder, sight)) for sight in sights]
    references = [[" ".join(plain_words(p.captions[n])) for p in photos] for n in range(5)]
    scores = [
        BLEU(tokenize="none", max_ngram_order=n).corpus_score(said, references) for n in (1, 4)
    ]
    print(f"{name}: BLEU-1 {scores[0].score / 100:.3f}, BLEU-4 {scores[1].score / 100:.3f}")


@click.command()
@click.option("--data", type=Path, required=True)
@click.option("--weights", type=Path, default=shipped_weights)
@click.option("--split", type=click.Choice(["dev", "test"]), default="test")
@click.option("--baseline/--no-baseline", default=True, help="Train the VGG16-LSTM too.")
def main(data: Path, weights: Path, split: str, baseline: bool) -> None:
    cache = load_settings().home / "cache"
    everything = flickr_photos(data)
    photos = [photo for photo in everything if photo.split == split]
    names, features, lens = [p.name for p in photos], Features(cache), Lens.load(weights)
    decoder, grids = Decoder.load(weights / describer.FILE), features.grids(data, names)
    narrow = narrow_all(lens, grids)
    report("describer", decoder, photos, narrow, features.pictures(data, names))
    report("describer, light", decoder, photos, narrow, lens.guess_siglip(grids))
    if not baseline:
        return
    vgg = Vgg16()

    def fc7(chosen: Sequence[FlickrPhoto]) -> tuple[Tensor, Tensor]:
        keys = [photo.name for photo in chosen]
        vectors = cached(cache / "vgg16", keys, lambda batch: vgg(read_pixels(data, batch)))
        return torch.zeros(len(chosen), 0, GRID_SIZE), vectors.float()

    train = [photo for photo in everything if photo.split == "train"]
    plain = train_describer(train, *fc7(train), cache / "vgg16-lstm.pt")
    report("VGG16-LSTM", plain, photos, *fc7(photos))


if __name__ == "__main__":
    main()
