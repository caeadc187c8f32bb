"""The frozen pretrained networks: ResNet-50 for a feature grid, SigLIP for matching scenes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from PIL import Image
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn.functional import normalize

from inference.hub import pretrained_file

SIDE = 224
CNN_CHANNELS = 2048
SIGLIP_SIZE = 768
CNN_REPOSITORY = "timm/resnet50.a1_in1k"
SIGLIP_REPOSITORY = "google/siglip-base-patch16-224"


def best_device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def fast_dtype(device: torch.device) -> torch.dtype:
    """bfloat16 is three times faster where the hardware has it, and far slower where not."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32


def to_pixels(images: Sequence[Image.Image]) -> Tensor:
    """RGB images, squashed square as SigLIP was trained, with values from 0 to 1."""
    squares = [image.resize((SIDE, SIDE), Image.Resampling.BICUBIC) for image in images]
    return torch.from_numpy(np.array(squares)).permute(0, 3, 1, 2) / 255


def imagenet_scale(pixels: Tensor) -> Tensor:
    mean, spread = torch.tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])[..., None, None]
    return (pixels - mean) / spread


class Frozen:
    def __init__(self, network: nn.Module) -> None:
        self.device = best_device()
        self.dtype = fast_dtype(self.device)
        self.network = network.eval().requires_grad_(False).to(self.device, self.dtype)


class Cnn(Frozen):
    def __init__(self) -> None:
        from torchvision.models import resnet50

        with torch.device("meta"):
            resnet = resnet50()
        weights = load_file(pretrained_file(CNN_REPOSITORY, "model.safetensors"))
        resnet.load_state_dict(weights, assign=True)
        trunk: Any = nn.Sequential(*list(resnet.children())[:-2])
        super().__init__(trunk.to(memory_format=torch.channels_last))

    def __call__(self, pixels: Tensor) -> Tensor:
        """The 7 by 7 grid of each picture, row by row: (pictures, 49, 2048)."""
        features = self.network(imagenet_scale(pixels).to(self.device, self.dtype))
        return features.flatten(2).transpose(1, 2).float().cpu()


def _siglip_folder(*extra_files: str) -> str:
    from transformers.utils import logging

    # Loading one tower makes transformers list every weight of the other.
    logging.set_verbosity_error()
    files = ("config.json", "model.safetensors", *extra_files)
    paths = [pretrained_file(SIGLIP_REPOSITORY, name) for name in files]
    logging.set_tqdm_hook(lambda bar, args, options: bar(*args, **{**options, "disable": True}))
    return str(paths[0].parent)


class SiglipImages(Frozen):
    def __init__(self) -> None:
        from transformers import SiglipVisionModel

        dtype = fast_dtype(best_device())
        super().__init__(SiglipVisionModel.from_pretrained(_siglip_folder(), dtype=dtype))

    def __call__(self, pixels: Tensor) -> Tensor:
        output = self.network((pixels * 2 - 1).to(self.device, self.dtype))
        return normalize(output.pooler_output.float().cpu(), dim=-1)


class SiglipTexts(Frozen):
    """Slow, so only training uses it."""

    def __init__(self) -> None:
        from transformers import AutoTokenizer, SiglipTextModel

        folder = _siglip_folder("spiece.model", "tokenizer.json", "tokenizer_config.json")
        self.tokenizer = AutoTokenizer.from_pretrained(folder)
        super().__init__(SiglipTextModel.from_pretrained(folder))

    def __call__(self, texts: Sequence[str]) -> Tensor:
        tokens = self.tokenizer(
            list(texts), padding="max_length", max_length=64, truncation=True, return_tensors="pt"
        )
        output = self.network(tokens.input_ids.to(self.device))
        return normalize(output.pooler_output.float().cpu(), dim=-1)
