"""The scenes and lines that a trained captioner knows, with their vectors."""

from dataclasses import dataclass, fields
from pathlib import Path

import torch
from torch import Tensor

from inference.captioner.corpus import Subject
from inference.checkpoints import load_checkpoint, save_checkpoint
from inference.orders import Caption

FILE = "repertoire.safetensors"
ONE_BYTE_A_NUMBER = ("scene_vectors", "line_vectors")


@dataclass(frozen=True)
class Repertoire:
    scenes: list[str]
    subjects: list[Subject]
    lines: list[str]  # `top|bottom`
    scene_vectors: Tensor  # (scenes, 768), from SigLIP's text tower
    line_scenes: Tensor  # (lines,), the position of each line's scene
    line_scores: Tensor  # (lines,), from 1 to 5
    line_vectors: Tensor  # (lines, 128), the text encoder's output along `text_axes`
    line_baselines: Tensor  # (lines,), the LSTM's log-probability when it sees no picture
    text_axes: Tensor  # (384, 128)
    text_to_siglip: Tensor  # (128, 768)
    typical_pictures: Tensor  # (2, 768), the mean embedding of photos and of cartoons

    def caption(self, line: int) -> Caption:
        return Caption.parse(self.lines[line])

    def scene_of(self, line: int) -> str:
        return self.scenes[int(self.line_scenes[line])]

    def save(self, weights: Path) -> None:
        everything = {field.name: getattr(self, field.name) for field in fields(self)}
        tensors = {name: value for name, value in everything.items() if torch.is_tensor(value)}
        facts = {name: value for name, value in everything.items() if name not in tensors}
        for name in ONE_BYTE_A_NUMBER:
            steps = (tensors[name].abs().amax(0) / 127).clamp(min=1e-4).half().float()
            tensors[name] = (tensors[name] / steps).round().to(torch.int8)
            tensors[f"{name}.steps"] = steps
        save_checkpoint(weights / FILE, tensors, facts)

    @classmethod
    def load(cls, weights: Path) -> "Repertoire":
        tensors, facts = load_checkpoint(weights / FILE)
        for name in ONE_BYTE_A_NUMBER:
            tensors[name] = tensors[name] * tensors.pop(f"{name}.steps")
        subjects = [Subject(subject) for subject in facts["subjects"]]
        return cls(facts["scenes"], subjects, facts["lines"], **tensors)
