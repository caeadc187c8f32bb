"""Fine-tunes the filter's two classifiers. It takes about 27 minutes on one core."""

import random
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.utils import parametrize
from tqdm import tqdm
from transformers import AutoModel, get_linear_schedule_with_warmup

from inference import text_encoder
from inference.checkpoints import save_checkpoint
from inference.ethics import multilingual
from inference.ethics.examples import Example, english_examples, russian_examples
from inference.ethics.meaning import CLASSES, FILENAME, PROBE, english_input, multilingual_input
from inference.hub import pretrained_file

ENGLISH_BASE = "sentence-transformers/all-MiniLM-L6-v2"
ENGLISH_EXAMPLES = 150_000
EXAMPLES_WITH_CHAT = 86_000
SHARE_WITH_CHAT = 0.7
RUSSIAN_EXAMPLES = 17_000
ENGLISH_EXAMPLES_FOR_RUSSIAN = 17_000
BATCH = 64
LONGEST = 48
SMOOTHING = 0.02
RANK = 8
FIRST_ADAPTED_LAYER = 4
# Seven bits, like the pretrained graph: eight overflow on processors without VNNI.
LARGEST_WEIGHT = 63


def train_filter(data: Path, out: Path) -> None:
    """Reads the public data in the folder `data`, and writes the weights into the folder `out`."""
    torch.manual_seed(0)
    chance = random.Random(0)
    english = english_examples(data, ENGLISH_EXAMPLES, chance, with_chat=False)
    mixed = russian_examples(RUSSIAN_EXAMPLES, chance) + english[:ENGLISH_EXAMPLES_FOR_RUSSIAN]
    chat = english_examples(data, EXAMPLES_WITH_CHAT, chance, with_chat=True)
    tensors = train_english((1 - SHARE_WITH_CHAT, english), (SHARE_WITH_CHAT, chat))
    tensors |= train_multilingual(mixed)
    save_checkpoint(out / FILENAME, tensors, {"classes": CLASSES})


def train_english(*mixes: tuple[float, list[Example]]) -> dict[str, Tensor]:
    """Tunes a model on each mix and averages their weights by the shares, which add up to 1."""
    tokens = text_encoder.TextEncoder().tokens
    average: dict[str, Tensor] = {}
    for share, examples in mixes:
        torch.manual_seed(0)  # only models with the same start can be averaged
        encoder = AutoModel.from_pretrained(ENGLISH_BASE, add_pooling_layer=False)
        encoder.embeddings.requires_grad_(False)
        head = _fit(encoder, examples, lambda text: tokens(english_input(text)), 1.5e-4)
        model = nn.ModuleList([encoder, head])
        average = {n: average.get(n, 0) + share * t for n, t in model.state_dict().items()}
    model.load_state_dict(average)
    with torch.no_grad():
        probe = encoder(torch.tensor([tokens(PROBE)])).last_hidden_state[0].mean(0)
    return {
        **{f"english.{name}": tensor for name, tensor in _graph_tensors(encoder).items()},
        **head.state_dict(prefix="english_head."),
        "probe": probe / probe.norm(),
    }


def train_multilingual(examples: list[Example]) -> dict[str, Tensor]:
    encoder = AutoModel.from_pretrained(multilingual.REPOSITORY, add_pooling_layer=False)
    encoder.requires_grad_(False)
    changes = {}
    for name, module in list(encoder.named_modules()):
        if isinstance(module, nn.Linear) and int(name.split(".")[2]) >= FIRST_ADAPTED_LAYER:
            changes[name] = _LowRankChange(*module.weight.shape)
            parametrize.register_parametrization(module, "weight", changes[name])
    tokens = multilingual.MultilingualEncoder({}).tokens
    head = _fit(encoder, examples, lambda text: tokens(multilingual_input(text)), 2e-3)
    tensors = head.state_dict(prefix="multilingual_head.")
    for name, change in changes.items():
        tensors |= change.state_dict(prefix=f"multilingual.{name}.weight.")
    return tensors


class _LowRankChange(nn.Module):
    def __init__(self, rows: int, columns: int) -> None:
        super().__init__()
        self.up = nn.Parameter(torch.zeros(rows, RANK))
        self.down = nn.Parameter(torch.randn(RANK, columns) / columns**0.5)

    def forward(self, weight: Tensor) -> Tensor:
        return weight + self.up @ self.down


def _fit(
    encoder: nn.Module, examples: list[Example], tokens: Callable[[str], list[int]], rate: float
) -> nn.Linear:
    head = nn.Linear(text_encoder.WIDTH, len(CLASSES))
    tuned = [parameter for parameter in encoder.parameters() if parameter.requires_grad]
    groups = [{"params": tuned, "lr": rate}, {"params": list(head.parameters()), "lr": 2e-3}]
    optimizer = torch.optim.AdamW(groups, fused=True)
    batches = _batches(examples, tokens)
    schedule = get_linear_schedule_with_warmup(optimizer, len(batches) // 15, len(batches))
    encoder.eval()  # most sentences are seen once, so dropout would only cost time
    for ids, right in tqdm(batches, "Training the filter", disable=None):
        with torch.autocast("cpu", torch.bfloat16):
            vectors = encoder(ids).last_hidden_state.mean(1)
        log_chances = head(vectors.float()).log_softmax(1)
        loss = -log_chances.masked_fill(~right, -torch.inf).logsumexp(1).mean()
        (loss - SMOOTHING * log_chances.mean()).backward()
        nn.utils.clip_grad_norm_(tuned, 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
    return head


def _batches(
    examples: list[Example], tokens: Callable[[str], list[int]]
) -> list[tuple[Tensor, Tensor]]:
    """Each batch holds texts of one length, so nothing is padded."""
    by_length: dict[int, list[tuple[list[int], list[bool]]]] = {}
    for text, labels in random.Random(0).sample(examples, len(examples)):
        ids = tokens(text)
        if len(ids) <= LONGEST:
            by_length.setdefault(len(ids), []).append((ids, [c in labels for c in CLASSES]))
    batches: list[tuple[Tensor, Tensor]] = []
    for rows in by_length.values():
        ids_of_rows, right = map(torch.tensor, zip(*rows, strict=True))
        batches += zip(ids_of_rows.split(BATCH), right.split(BATCH), strict=True)
    random.Random(0).shuffle(batches)
    return batches


def _graph_tensors(encoder: nn.Module) -> dict[str, Tensor]:
    """The tuned layers, named and quantised as in the text encoder's graph."""
    import onnx

    graph = onnx.load(pretrained_file(text_encoder.REPOSITORY, text_encoder.GRAPH)).graph
    state = encoder.state_dict()
    tensors = {t.name: state[t.name] for t in graph.initializer if t.name.startswith("encoder.")}
    for node in graph.node:
        if node.op_type == "MatMulInteger" and node.input[1].startswith("onnx::"):
            module = node.name.strip("/").rpartition("/")[0].replace("/", ".")
            weight = state[f"{module}.weight"].T
            scale = (weight.abs().amax(0) / LARGEST_WEIGHT).half().float()
            name = node.input[1].removesuffix("_quantized")
            tensors[f"{name}_quantized"] = (weight / scale).round().to(torch.int8)
            tensors[f"{name}_scale"] = scale
            tensors[f"{name}_zero_point"] = torch.zeros(len(scale), dtype=torch.int8)
    return tensors
