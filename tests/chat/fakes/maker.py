"""A meme maker with no models, which does as its test says."""

import io
import itertools
import threading
from types import SimpleNamespace

from PIL import Image

from inference.errors import BadInput, Refused
from inference.orders import Caption, Choice, Explanation, Meme, Origin, Rendered


def picture(colour="red", format="PNG"):
    file = io.BytesIO()
    Image.new("RGB", (64, 48), colour).save(file, format)
    return file.getvalue()


PHOTO, OTHER_PHOTO, CLIP = picture(), picture("blue"), picture(format="GIF")
RUDE = "grobble"
MP4 = b"\0\0\0\x18ftypisom"


class ScriptedMaker:
    def __init__(self):
        self.gate = self
        self.orders = []
        self.explained = []
        self.description = "A cat on a sofa."
        self.opening = "Joke"
        self.failure = None
        self.go = threading.Event()  # clear it to hold the models up
        self.go.set()

    def warm_up(self):
        pass

    def check(self, texts, rules):
        blocked = {RUDE} | rules.blocked_words
        return [SimpleNamespace(allowed=blocked.isdisjoint(text.split())) for text in texts]

    def require(self, text, rules):
        if not self.check([text], rules)[0].allowed:
            raise Refused("I can't post that: it has a blocked word.")

    def captions(self, order, count):
        lines = (Caption(self.opening, f"number {number}") for number in itertools.count(1))
        fresh = (line for line in lines if line.key not in order.avoid)
        return [
            Choice(line, Origin.RECALLED, "a cat", "v1") for line in itertools.islice(fresh, count)
        ]

    def make(self, order):
        self.orders.append(order)
        assert self.go.wait(30)
        if self.failure:
            raise self.failure
        if not order.picture.startswith((b"\x89PNG", b"GIF8")):
            raise BadInput("That is not a picture.")
        if order.caption:
            self.require(order.caption.text, order.rules)
        caption = order.caption or self.captions(order, 1)[0].caption
        if order.picture == CLIP:
            kind = order.target.animation_format
            data, mime = {"mp4": (MP4, "video/mp4"), "gif": (CLIP, "image/gif")}[kind]
            file = Rendered(data, kind, mime, 64, 48, animated=True)
        else:
            file = self._still()
        if order.caption:
            return Meme(file, caption, Origin.MEMBER, f"Caption: {caption.text}", None, None)
        return Meme(file, caption, Origin.RECALLED, f"Caption: {caption.text}", "a cat", "v1")

    def describe(self, picture):
        return self.description

    def explain(self, picture, caption=None):
        self.explained.append((picture, caption))
        return Explanation((("a cat", 0.7), ("a sofa", 0.3)), self._still())

    def _still(self):
        return Rendered(picture("green", "JPEG"), "jpg", "image/jpeg", 64, 48, animated=False)
