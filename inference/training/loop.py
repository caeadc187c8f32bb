"""The training loop that both decoders share. It resumes from its last finished pass."""

import hashlib
import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor
from tqdm import tqdm

from inference.captioner.decoder import Decoder
from inference.captioner.encoders import best_device, fast_dtype

# The grids and hints that go with the sentences at these positions.
Pictures = Callable[[list[int], random.Random], tuple[Tensor, Tensor]]
WARM_UP = 0.03


@dataclass(frozen=True)
class Schedule:
    passes: int
    learning_rate: float = 3e-3
    batch: int = 128
    weight_decay: float = 0.1
    smoothing: float = 0.0


def fit(
    decoder: Decoder,
    sentences: Sequence[list[int]],
    pictures: Pictures,
    schedule: Schedule,
    progress_file: Path,
) -> None:
    device = best_device()
    dtype = fast_dtype(device)
    decoder.to(device).train()
    optimiser = torch.optim.AdamW(
        decoder.parameters(), betas=(0.9, 0.98), weight_decay=schedule.weight_decay, fused=True
    )
    job = hashlib.sha256(repr((decoder.shape, schedule, sentences)).encode()).hexdigest()
    done = _resume(progress_file, job, decoder, optimiser)
    for number in range(done, schedule.passes):
        chance = random.Random(number)
        torch.manual_seed(number)
        batches = _batches_of_like_length(sentences, schedule.batch, chance)
        bar = tqdm(batches, desc=f"{progress_file.stem} {number + 1}/{schedule.passes}")
        surprise = words = 0.0
        for step, batch in enumerate(bar):
            elapsed = (number + (step + 0.5) / len(batches)) / schedule.passes
            rate = min(elapsed / WARM_UP, math.cos(elapsed * math.pi / 2) ** 2)
            optimiser.param_groups[0]["lr"] = schedule.learning_rate * rate
            grids, hints = pictures(batch, chance)
            chosen = [sentences[index] for index in batch]
            with torch.autocast(device.type, torch.bfloat16, enabled=dtype is torch.bfloat16):
                memory = decoder.look(grids.to(device).float(), hints.to(device))
                loss = decoder.surprise(chosen, memory, schedule.smoothing).sum()
            count = sum(len(sentence) - 1 for sentence in chosen)
            optimiser.zero_grad()
            (loss / count).backward()
            torch.nn.utils.clip_grad_norm_(decoder.parameters(), 1.0)
            optimiser.step()
            surprise, words = surprise + loss.item(), words + count
            bar.set_postfix(loss=f"{surprise / words:.3f}", refresh=False)
        _remember(progress_file, job, number + 1, decoder, optimiser)
    decoder.cpu().eval()


def _batches_of_like_length(
    sentences: Sequence[list[int]], size: int, chance: random.Random
) -> list[list[int]]:
    # The jitter keeps a batch from holding one length only, which would bias the end token.
    order = sorted(range(len(sentences)), key=lambda i: len(sentences[i]) + 4 * chance.random())
    batches = [order[start : start + size] for start in range(0, len(order), size)]
    chance.shuffle(batches)
    return batches


def _resume(path: Path, job: str, decoder: Decoder, optimiser: torch.optim.Optimizer) -> int:
    saved = torch.load(path, map_location="cpu") if path.exists() else {}
    if saved.get("job") != job:
        return 0
    decoder.load_state_dict(saved["decoder"])
    optimiser.load_state_dict(saved["optimiser"])
    return saved["passes"]


def _remember(
    path: Path, job: str, passes: int, decoder: Decoder, optimiser: torch.optim.Optimizer
) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    states = {"decoder": decoder.state_dict(), "optimiser": optimiser.state_dict()}
    partial = path.with_suffix(".partial")
    torch.save({"job": job, "passes": passes, **states}, partial)
    partial.replace(path)
