"""Writes and ranks candidate captions for what the eyes saw."""

import random
from collections.abc import Set
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import Path

import torch
from torch import Tensor

from inference.captioner.corpus import Subject
from inference.captioner.decoder import GRID_CELLS, GRID_SIZE, Decoder, Memory
from inference.captioner.eyes import Sight
from inference.captioner.guides import is_garbled, known_phrases, whole_lines
from inference.captioner.public import PublicCaptions
from inference.captioner.ranker import Ranker, load_appeal
from inference.captioner.repertoire import Repertoire
from inference.captioner.scenes import SIGLIP_SCALE, Match, SceneMatcher
from inference.captioner.search import search
from inference.captioner.vocabulary import caption_of, words_of
from inference.hub import CAPTIONER_FILE, model_version
from inference.orders import Caption, Origin

FILE = CAPTIONER_FILE
POOL = 40  # lines that the search may choose from
BEAM = 10
PROMISE_IN_NATS = 25.0  # the weight of the ranker's opinion against the LSTM's during the search
VARIETY = 0.08  # noise on the ranker's logit, so that near ties do not always fall one way
TOPIC_WEIGHT = 8.0
ON_TOPIC = 0.8  # of the closest line's similarity; past it, the picture and the joke decide
TOPIC_LINE_MATCH = -3.0  # so a topic line loses only to an on-topic line of a near scene
TOPIC_MATCH_FLOOR = -15.0  # so a rare topic can be found in any scene
PHRASE_LINES = 250
WILD_BEAM = 32
WILD_NOISE = 1.0
BLANDNESS = 0.7  # how much it counts against a composed line to be likely for any picture


@dataclass(frozen=True)
class Brief:
    sight: Sight
    match: Match
    chance: random.Random
    avoid: Set[str] = frozenset()  # caption keys
    topic: Tensor | None = None  # from the text encoder
    bonus: Tensor | float = 0.0  # added to the ranker's logit for each line


@dataclass(frozen=True)
class Candidate:
    caption: Caption
    origin: Origin
    scene: str
    logit: float
    line: int | None = None  # its position in the repertoire, if it is recalled
    signals: dict[str, float] = field(default_factory=dict)


def blind_memory(decoder: Decoder) -> Memory:
    hints = decoder.hint_mean.expand(1, decoder.shape.hints, -1)
    return decoder.look(torch.zeros(1, GRID_CELLS, GRID_SIZE), hints)


class Writer:
    def __init__(self, weights: Path) -> None:
        self.weights = weights
        self.decoder = Decoder.load(weights / FILE).requires_grad_(False)
        self.repertoire = Repertoire.load(weights)
        self.ranker = Ranker.load(weights)
        self.appeal = load_appeal(weights)
        self.matcher = SceneMatcher(self.repertoire)
        self.version = model_version(weights)
        self._is_mood = self.matcher.of_subject[Subject.MOOD][self.repertoire.line_scenes].float()

    @cached_property
    def positions(self) -> dict[str, int]:
        """Where each `Caption.line` stands in the repertoire."""
        return {line: position for position, line in enumerate(self.repertoire.lines)}

    @cached_property
    def _taken(self) -> tuple[PublicCaptions, Set[str]]:
        own = {Caption.parse(line).key for line in self.repertoire.lines}
        return PublicCaptions(self.weights), own

    def memory(self, sight: Sight, match: Match) -> Memory:
        hints = self.repertoire.scene_vectors[match.nearest(self.decoder.shape.hints)]
        return self.decoder.look(sight.grid[None], hints[None])

    def shortlist(self, brief: Brief) -> list[int]:
        """The lines that `recall` would choose from."""
        return self._best(self._promise(brief)[1], POOL, brief.avoid)

    def recall(self, brief: Brief) -> list[Candidate]:
        """Whole lines of the corpus, best first."""
        signals, promise = self._promise(brief)
        lines = self._best(promise, POOL, brief.avoid)
        pool = {words_of(self.repertoire.caption(line)): line for line in lines}
        guide = whole_lines({w: float(promise[i]) * PROMISE_IN_NATS for w, i in pool.items()})
        memory = self.memory(brief.sight, brief.match)
        candidates = []
        for words, log_probability in search(self.decoder, memory, BEAM, guide):
            line = pool[words]
            gain = self.gain(line, log_probability)
            logit = float(promise[line]) + self.ranker.lstm_gain * gain
            own = {name: float(values[line]) for name, values in signals.items()}
            caption, scene = self.repertoire.caption(line), self.repertoire.scene_of(line)
            own["lstm_gain"] = gain
            candidates.append(Candidate(caption, Origin.RECALLED, scene, logit, line, own))
        return sorted(candidates, key=lambda candidate: -candidate.logit)

    def compose(self, brief: Brief) -> list[Candidate]:
        """New lines that are in no corpus, best first."""
        lines = self._best(self._promise(brief)[1], PHRASE_LINES, frozenset())
        phrases = (words_of(self.repertoire.caption(line)) for line in lines)
        guide = known_phrases(phrases, brief.chance, WILD_NOISE)
        memory = self.memory(brief.sight, brief.match)
        no_picture = blind_memory(self.decoder)
        public, own = self._taken
        scene = self.repertoire.scenes[int(brief.match.nearest(1))]
        candidates = []
        for words, log_probability in search(self.decoder, memory, WILD_BEAM, guide):
            caption = caption_of(words)
            is_known = caption.key in own or caption.key in brief.avoid or caption in public
            if not is_known and not is_garbled(words, halves=1 if brief.match.cartoon else 2):
                sentence = self.decoder.vocabulary.encode(words)
                blind = -float(self.decoder.surprise([sentence], no_picture))
                logit = (log_probability - BLANDNESS * blind) / len(words)
                candidates.append(Candidate(caption, Origin.COMPOSED, scene, logit))
        return sorted(candidates, key=lambda candidate: -candidate.logit)

    def gain(self, line: int, log_probability: float) -> float:
        """How much likelier the LSTM finds each of the line's words for having seen the picture."""
        length = len(words_of(self.repertoire.caption(line)))
        return (log_probability - float(self.repertoire.line_baselines[line])) / length

    def signals(self, brief: Brief) -> dict[str, Tensor]:
        """What the ranker knows of every line before the LSTM has a say."""
        known, logits = self.repertoire, brief.match.logits
        behind = (logits - logits.max()).clamp(min=-SIGLIP_SCALE)
        if brief.topic is not None:
            of_topic = self.matcher.of_subject[Subject.TOPIC]
            behind = behind.clamp(min=TOPIC_MATCH_FLOOR).masked_fill(of_topic, TOPIC_LINE_MATCH)
        is_photo = not brief.match.cartoon  # the ranker has been fitted on no cartoon
        picture = known.text_to_siglip @ brief.sight.embedding * SIGLIP_SCALE
        return {
            "scene_match": behind[known.line_scenes],
            "scene_breadth": self.matcher.breadth[known.line_scenes],
            "line_match": known.line_vectors @ picture,
            "line_score": known.line_scores,
            "mood": self._is_mood,
            "experience": self.ranker.recollect(known, brief.sight.embedding) * is_photo,
        }

    def _promise(self, brief: Brief) -> tuple[dict[str, Tensor], Tensor]:
        """The signals, and the ranker's logit for every line."""
        known, signals = self.repertoire, self.signals(brief)
        unsuited = brief.match.logits.isinf()
        if brief.topic is not None and not brief.match.cartoon:
            unsuited &= ~self.matcher.of_subject[Subject.TOPIC]
        generator = torch.Generator().manual_seed(brief.chance.getrandbits(63))
        noise = VARIETY * torch.randn(len(known.lines), generator=generator)
        promise = self.ranker.weigh(signals) + self.appeal + noise + brief.bonus
        if brief.topic is not None:
            closeness = known.line_vectors @ (brief.topic @ known.text_axes)
            promise += TOPIC_WEIGHT * (closeness / closeness.max() / ON_TOPIC).clamp(max=1)
        return signals, promise.masked_fill(unsuited[known.line_scenes], -torch.inf)

    def _best(self, promise: Tensor, count: int, avoid: Set[str]) -> list[int]:
        suited = int(promise.isfinite().sum())
        ranked = promise.topk(min(suited, count + len(avoid))).indices.tolist()
        unseen = (line for line in ranked if self.repertoire.caption(line).key not in avoid)
        return list(islice(unseen, count))
