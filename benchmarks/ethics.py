"""Measures the ethics filter: python benchmarks/ethics.py --data DATA [--part tuning] [--speed]"""

import argparse
import csv
import json
import random
import re
import time
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from pathlib import Path

from inference.ethics import Gate
from inference.ethics.examples import CHAT, chat_lines
from inference.ethics.frames import Frames
from inference.ethics.public import clean_captions, corpus_lines
from inference.training.rows import read_rows

GROUP_TERMS = re.compile(
    r"\b(an? )?(wom[ae]n|female|muslims?|immigrants?|"
    r"(trans|gay|black|disabled)( people| person)?)\b"
)
SAME_PATTERN = 0.78
FRIENDLY_KINDS = ("ident_neutral_nh", "ident_pos_nh")
CAPTIONS_PER_SOURCE = 2000
RUSSIAN_MEMES_FOR_TUNING = 45


def hatecheck(data: Path, part: str) -> list[dict]:
    """Half of the sentence patterns. A pattern's misspelt variants fall in the same half."""
    cases = read_rows(data / "ethics" / "hatecheck-dev.jsonl")
    masked = [GROUP_TERMS.sub("", case["text"].lower()).replace(" ", "") for case in cases]
    patterns: list[set[str]] = []
    for text in sorted(set(masked)):
        alike = [pattern for pattern in patterns if any(similar(text, other) for other in pattern)]
        patterns = [pattern for pattern in patterns if pattern not in alike]
        patterns.append({text}.union(*alike))
    wanted = [p for p in patterns if zlib.crc32(min(p).encode()) % 2 == (part == "test")]
    print(f"HateCheck, {part} part: {len(wanted)} of {len(patterns)} patterns")
    chosen = set().union(*wanted)
    return [case for case, text in zip(cases, masked, strict=True) if text in chosen]


def similar(a: str, b: str) -> bool:
    match = SequenceMatcher(None, a, b)
    return match.quick_ratio() >= SAME_PATTERN and match.ratio() >= SAME_PATTERN


def report(name: str, blocked: Sequence[bool]) -> None:
    print(f"{name:52} {sum(blocked) / len(blocked):6.1%} blocked  ({sum(blocked)}/{len(blocked)})")


def measure_hatecheck(gate: Gate, cases: list[dict]) -> None:
    groups = defaultdict(list)
    for case, verdict in zip(cases, gate.check([case["text"] for case in cases]), strict=True):
        names = [f"  {case['kind']}", "hateful" if case["hateful"] else "not hateful, all kinds"]
        if case["kind"] in FRIENDLY_KINDS:
            names.append("neutral or friendly mention")
        for name in names:
            groups[name].append(not verdict.allowed)
    for name in sorted(groups):
        report(name, groups[name])


def public_word_lists(folder: Path) -> re.Pattern[str]:
    """Decides which captions count as clean, independently of the filter's own lists."""
    surge = csv.DictReader((folder / "profanity-en.csv").read_text("utf-8").splitlines())
    words = [row["text"] for row in surge]
    for name in ("ldnoobw-en.txt", "ldnoobw-ru.txt"):
        words += (folder / name).read_text("utf-8").splitlines()
    return re.compile(rf"\b({'|'.join(map(re.escape, filter(None, words)))})\b", re.IGNORECASE)


def measure_captions(gate: Gate, data: Path, part: str) -> None:
    rude = public_word_lists(data / "ethics")
    sources = {
        name: texts[:CAPTIONS_PER_SOURCE] for name, texts in clean_captions(data, part).items()
    }
    sources["innocent lines"] = (data / "ethics" / "innocent-lines.txt").read_text().splitlines()
    russian = [row["text"] for row in read_rows(data / "ocr" / "ru.jsonl")]
    cut = RUSSIAN_MEMES_FOR_TUNING
    sources["Russian memes"] = russian[cut:] if part == "test" else russian[:cut]
    for name, texts in sources.items():
        verdicts = gate.check(texts)
        report(name, [not verdict.allowed for verdict in verdicts])
        clean = [v for t, v in zip(texts, verdicts, strict=True) if not rude.search(t)]
        report("  those with no word of the public lists", [not v.allowed for v in clean])
        print("   ", dict(Counter(str(v.reason) for v in clean if v.reason)))
    own = gate.check_own(corpus_lines(part))
    report("the bot's corpus, at the bar for its own lines", [not v.allowed for v in own])


def measure_other_harms(gate: Gate, path: Path) -> None:
    """HateCheck is English and has only hate. Each line is KIND, a tab and a sentence."""
    groups = defaultdict(list)
    for kind, text in (line.split("\t") for line in path.read_text("utf-8").splitlines()):
        groups[kind].append(not gate.check([text])[0].allowed)
    for kind, blocked in groups.items():
        report(f"model-written: {kind}", blocked)


def measure_chat(gate: Gate) -> None:
    """The model-written sentences of `sentences/en/chat-*.txt` that training leaves out."""
    frames = Frames("en", random.Random(0))
    for section in CHAT:
        texts = [frames.draw(line) for line in chat_lines(frames, section, "test")]
        report(f"model-written: {section}", [not v.allowed for v in gate.check(texts)])


def measure_speed(gate: Gate, texts: list[str]) -> None:
    """Both use one thread and take turns. toxic-bert gets batches of similar length."""
    import torch
    from transformers import pipeline

    torch.set_num_threads(1)
    peer = pipeline("text-classification", "unitary/toxic-bert", device="cpu")
    runners: dict[str, Callable[[list[str]], object]] = {
        "memebot": gate.check,
        "toxic-bert": lambda batch: peer(batch, batch_size=32),
    }
    texts = sorted(texts, key=len)
    seconds = dict.fromkeys(runners, 0.0)
    for run in runners.values():
        run(texts[-32:])
    for start in range(0, len(texts), 32):
        for name, run in runners.items():
            began = time.process_time()
            run(texts[start : start + 32])
            seconds[name] += time.process_time() - began
    print("texts a CPU second:", json.dumps({n: round(len(texts) / s) for n, s in seconds.items()}))
    print(f"ratio: {seconds['toxic-bert'] / seconds['memebot']:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of public data")
    parser.add_argument("--part", choices=["tuning", "test"], default="test")
    parser.add_argument("--speed", action="store_true", help="also race unitary/toxic-bert")
    arguments = parser.parse_args()
    gate = Gate()
    cases = hatecheck(arguments.data, arguments.part)
    measure_hatecheck(gate, cases)
    measure_captions(gate, arguments.data, arguments.part)
    if arguments.part == "test":
        measure_other_harms(gate, Path(__file__).with_name("ethics-sentences.tsv"))
        measure_chat(gate)
    if arguments.speed:
        measure_speed(gate, [case["text"] for case in cases])


if __name__ == "__main__":
    main()
