"""Which scenes a picture is near, and what that says about whom a joke may be about."""

from dataclasses import dataclass

import torch
from torch import Tensor

from inference.captioner.corpus import Subject
from inference.captioner.repertoire import Repertoire

SIGLIP_SCALE = 100.0  # turns a cosine into roughly the logit that SigLIP was trained with
GRIM_SHARE = 0.05  # low, because a needless pass costs little and a joke about a crash a lot
CARTOON_SHARE = 0.5
CLEAR_SHARE = 0.5
TRACE_OF_A_PERSON = 0.2
# A vague scene is somewhat near to everything, so part of its nearness to a typical picture is
# taken off. All cartoons look alike, so for them it is most of it.
PHOTO_DISCOUNT, CARTOON_DISCOUNT = 0.5, 0.8


@dataclass(frozen=True)
class Match:
    logits: Tensor  # (scenes,), minus infinity where a scene's lines do not suit the subject
    grim: bool
    cartoon: bool

    def nearest(self, count: int) -> Tensor:
        return self.logits.topk(min(count, len(self.logits))).indices


class SceneMatcher:
    def __init__(self, repertoire: Repertoire) -> None:
        self.vectors = repertoire.scene_vectors
        self.typical_photo, self.typical_cartoon = repertoire.typical_pictures
        self.of_subject = {
            subject: torch.tensor([s is subject for s in repertoire.subjects])
            for subject in Subject
        }
        breadth = self.vectors @ self.typical_photo * SIGLIP_SCALE
        self.breadth = (breadth - breadth.mean()).masked_fill(self.of_subject[Subject.TOPIC], 0)

    def match(self, embedding: Tensor) -> Match:
        logits = self.vectors @ (embedding - PHOTO_DISCOUNT * self.typical_photo) * SIGLIP_SCALE
        shares = logits.masked_fill(self.of_subject[Subject.TOPIC], -torch.inf).softmax(0)
        share = {subject: float(shares[mask].sum()) for subject, mask in self.of_subject.items()}
        unsuited = torch.stack([self.of_subject[s] for s in unsuited_subjects(share)]).any(0)
        cartoon = share[Subject.CARTOON] > CARTOON_SHARE
        if cartoon:
            drawn = embedding - CARTOON_DISCOUNT * self.typical_cartoon
            logits = self.vectors @ drawn * SIGLIP_SCALE
        return Match(
            logits.masked_fill(unsuited, -torch.inf),
            grim=share[Subject.GRIM] > GRIM_SHARE,
            cartoon=cartoon,
        )


def unsuited_subjects(share: dict[Subject, float]) -> set[Subject]:
    """Calling a person an animal is the worst mistake, so real doubt rules animal lines out."""
    if share[Subject.CARTOON] > CARTOON_SHARE:
        return set(Subject) - {Subject.CARTOON}
    unsuited = {Subject.CARTOON, Subject.GRIM, Subject.TOPIC}
    person, animal, both = (share[s] for s in (Subject.PERSON, Subject.ANIMAL, Subject.BOTH))
    if animal + both <= person or animal + both < CLEAR_SHARE - share[Subject.MOOD]:
        return unsuited | {Subject.ANIMAL, Subject.BOTH}
    if person > TRACE_OF_A_PERSON * (animal + both):
        unsuited.add(Subject.ANIMAL)
    if person + both < animal:
        unsuited |= {Subject.PERSON, Subject.BOTH}
    return unsuited
