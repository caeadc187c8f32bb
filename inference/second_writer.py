"""An optional vision model behind an OpenAI-compatible endpoint, asked before the CNN-LSTM."""

import asyncio
import base64
import io
import logging
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
from PIL import Image, ImageOps

from inference.orders import Caption

log = logging.getLogger(__name__)

PICTURE_SIDE = 512
REST_AFTER_FAILURE = 30.0  # seconds, so that a dead endpoint does not slow every meme
MAX_WORDS = 24
PROMPT = (
    "Write three different meme captions for this picture, the funniest first. Take what stands "
    "out in it and recast it as a moment of everyday life. Use 5 to 16 plain words each. Be kind: "
    "no swearing, politics, religion or real people, and nothing about anyone's body, age, race, "
    "gender or disability. Answer with one caption a line, as `top text | bottom text`, and "
    "nothing else."
)


class SecondWriter:
    def __init__(
        self, url: str, model: str, api_key: str | None = None, timeout: float = 10.0
    ) -> None:
        self.model = model
        self._url = url.rstrip("/") + "/chat/completions"
        self._headers = {"Authorization": f"Bearer {api_key}"} if api_key else {}
        self._timeout = timeout
        self._resting_until = 0.0

    def write(self, image: Image.Image, topic: str | None = None) -> list[Caption]:
        """Its captions, best first; none if it is slow, down or talks nonsense."""
        if time.monotonic() < self._resting_until:
            return []
        try:
            # A loop of its own gives one deadline for the whole exchange, in any caller's thread.
            with ThreadPoolExecutor(1) as thread:
                return _captions_in(thread.submit(asyncio.run, self._ask(image, topic)).result())
        except (httpx.HTTPError, TimeoutError, ValueError, LookupError, TypeError) as error:
            log.warning("The second writer failed (%s); using the CNN-LSTM.", type(error).__name__)
            self._resting_until = time.monotonic() + REST_AFTER_FAILURE
            return []

    async def _ask(self, image: Image.Image, topic: str | None) -> str:
        jpeg = io.BytesIO()
        ImageOps.contain(image, (PICTURE_SIDE, PICTURE_SIDE)).save(jpeg, "JPEG", quality=85)
        address = "data:image/jpeg;base64," + base64.b64encode(jpeg.getvalue()).decode()
        content = [
            {"type": "text", "text": f"{PROMPT} The topic: {topic!r}" if topic else PROMPT},
            {"type": "image_url", "image_url": {"url": address}},
        ]
        body = {
            "model": self.model,
            "messages": [{"role": "user", "content": content}],
            "max_tokens": 150,
        }
        async with asyncio.timeout(self._timeout), httpx.AsyncClient(timeout=None) as client:
            response = await client.post(self._url, json=body, headers=self._headers)
        return str(response.raise_for_status().json()["choices"][0]["message"]["content"])


def _captions_in(answer: str) -> list[Caption]:
    captions = []
    for line in answer.splitlines():
        marker, _, rest = line.strip().partition(" ")
        is_list_marker = marker in ("-", "*") or (marker[:-1].isdigit() and marker[-1] in ".)")
        caption = Caption.parse((rest if is_list_marker else line).strip().strip("`*"))
        is_meme = line.count("|") == 1 and caption.top and caption.bottom
        echoes_prompt = caption.key == "top text bottom text"
        if is_meme and not echoes_prompt and len(caption.text.split()) <= MAX_WORDS:
            captions.append(caption)
    return captions
