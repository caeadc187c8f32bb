"""What `memebot train` runs: everything from the public data, or just the operator's lines."""

import random
import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor

from inference.captioner import describer, writer
from inference.captioner.corpus import Scene, Subject
from inference.captioner.decoder import Decoder
from inference.captioner.eyes import Lens
from inference.captioner.guides import MAX_WORDS, MIN_WORDS
from inference.captioner.public import save_public
from inference.captioner.repertoire import Repertoire
from inference.captioner.vocabulary import UNKNOWN, words_of
from inference.errors import BadInput
from inference.ethics import Gate
from inference.text_encoder import TextEncoder
from inference.training import captioner
from inference.training.describer import train_describer
from inference.training.features import Features
from inference.training.lens import fit_lens, narrow_all
from inference.training.loop import Schedule
from inference.training.pairing import Pairing
from inference.training.photos import flickr_photos, training_pictures
from inference.training.public import public_captions
from inference.training.ranker import contests, fit_ranker, shipped_judgements

TOP_UP = Schedule(passes=2, learning_rate=2e-4, batch=64)
REPEATS_OF_A_NEW_LINE = 4
REPLAYED_LINES = 1000


def start_from(base: Path, out: Path) -> None:
    """Copy a model, so that `out` is whole whichever parts are then trained again."""
    if base.resolve() != out.resolve():
        shutil.copytree(base, out, ignore=shutil.ignore_patterns("__*"), dirs_exist_ok=True)


def train_lens(data: Path, out: Path, cache: Path) -> None:
    features, names = Features(cache), training_pictures(data)
    fit_lens(features.grids(data, names), features.pictures(data, names)).save(out)


def train_descriptions(data: Path, out: Path, cache: Path) -> None:
    photos = [photo for photo in flickr_photos(data) if photo.split == "train"]
    features, names = Features(cache), [photo.name for photo in photos]
    grids = narrow_all(Lens.load(out), features.grids(data, names))
    decoder = train_describer(photos, grids, features.pictures(data, names), cache / "describer.pt")
    decoder.save(out / describer.FILE)


def train_captions(
    scenes: Sequence[Scene],
    data: Path,
    out: Path,
    cache: Path,
    schedule: Schedule = captioner.SCHEDULE,
) -> None:
    lines = captioner.lines_of(scenes)
    require_kind(lines)
    features, names = Features(cache), training_pictures(data)
    vectors = features.texts([scene.description for scene in scenes])
    scenes = with_subjects(scenes, vectors)
    pairing = Pairing(scenes, vectors)
    grids = narrow_all(Lens.load(out), features.grids(data, names))
    pairing.add_pictures(names, grids, features.pictures(data, names))
    decoder = captioner.new_captioner(lines, vectors)
    captioner.teach(decoder, lines, pairing, schedule, cache / "captioner.pt")

    line_texts = _embed([line.caption.text for _, line in lines])
    text_maps = captioner.text_maps(line_texts, _embed([s.description for s in scenes]), vectors)
    maps = captioner.Maps(*text_maps, typical_pictures(data, features))
    _save(decoder, scenes, vectors, line_texts @ maps.text_axes, maps, out)
    # Only a caption that the LSTM could say needs a fingerprint.
    sayable = (
        caption
        for caption in public_captions(data)
        if MIN_WORDS <= len(caption.key.split()) <= MAX_WORDS
        and UNKNOWN not in decoder.vocabulary.encode(words_of(caption))
    )
    save_public(out, sayable)


def train_ranker(data: Path, out: Path, cache: Path) -> None:
    fit_ranker(contests(shipped_judgements(), data, out, cache)).save(out)


def add_lines(scenes: Sequence[Scene], out: Path, cache: Path) -> None:
    """Teach the model in `out` those of the scenes and lines that it lacks. Needs no pictures."""
    known, decoder = Repertoire.load(out), Decoder.load(out / writer.FILE)
    scene_vectors = dict(zip(known.scenes, known.scene_vectors, strict=True))
    line_vectors = {known.caption(i): vector for i, vector in enumerate(known.line_vectors)}
    lines = captioner.lines_of(scenes)
    new_lines = [(scene, line) for scene, line in lines if line.caption not in line_vectors]
    require_kind(new_lines)
    if new_scenes := [s.description for s in scenes if s.description not in scene_vectors]:
        scene_vectors |= zip(new_scenes, Features(cache).texts(new_scenes), strict=True)
    vectors = torch.stack([scene_vectors[scene.description] for scene in scenes])
    scenes = with_subjects(scenes, vectors)
    if new_lines:
        captions = [line.caption for _, line in new_lines]
        embedded = _embed([caption.text for caption in captions]) @ known.text_axes
        line_vectors |= zip(captions, embedded, strict=True)
        replayed = random.Random(0).sample(lines, min(REPLAYED_LINES, len(lines)))
        lesson = new_lines * REPEATS_OF_A_NEW_LINE + replayed
        captioner.teach(decoder, lesson, Pairing(scenes, vectors), TOP_UP, cache / "top-up.pt")
    stacked = torch.stack([line_vectors[line.caption] for _, line in lines])
    maps = captioner.Maps(known.text_axes, known.text_to_siglip, known.typical_pictures)
    _save(decoder, scenes, vectors, stacked, maps, out)


def typical_pictures(data: Path, features: Features) -> Tensor:
    """Flickr8k is left out: it is mostly people and dogs, whose scenes would then be discounted."""
    names = training_pictures(data)
    kinds = [[n for n in names if n.startswith(kind)] for kind in ("photos/", "newyorker/")]
    return torch.stack([features.pictures(data, kind).mean(0) for kind in kinds])


def require_kind(lines: captioner.Lines) -> None:
    verdicts = Gate().check_own([line.caption.line for _, line in lines])
    refused = [
        f"{line.source}: the ethics filter refuses it ({verdict.reason})"
        for (_, line), verdict in zip(lines, verdicts, strict=True)
        if not verdict.allowed
    ]
    if refused:
        raise BadInput("\n".join(refused))


def with_subjects(scenes: Sequence[Scene], vectors: Tensor) -> list[Scene]:
    """A scene whose subject is not stated takes that of the most similar everyday scene."""
    special = (Subject.MOOD, Subject.TOPIC, Subject.CARTOON, Subject.GRIM)
    stated = [i for i, s in enumerate(scenes) if s.subject_stated and s.subject not in special]
    examples = vectors[stated]
    return [
        scene
        if scene.subject_stated or not stated
        else replace(scene, subject=scenes[stated[int((examples @ vector).argmax())]].subject)
        for scene, vector in zip(scenes, vectors, strict=True)
    ]


def _embed(texts: Sequence[str]) -> Tensor:
    return torch.from_numpy(TextEncoder().embed(texts)).float()


def _save(
    decoder: Decoder,
    scenes: Sequence[Scene],
    scene_vectors: Tensor,
    line_vectors: Tensor,
    maps: captioner.Maps,
    out: Path,
) -> None:
    baselines = captioner.baselines(decoder, captioner.lines_of(scenes))
    captioner.build_repertoire(scenes, scene_vectors, line_vectors, baselines, maps).save(out)
    decoder.save(out / writer.FILE)
