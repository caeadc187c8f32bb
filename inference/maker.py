"""From a picture to a finished meme: see, write, rank, filter, render."""

import io
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from PIL import Image

from inference.captioner.vocabulary import as_speech
from inference.errors import BadInput, Refused
from inference.ethics import Gate
from inference.hub import shipped_weights
from inference.limits import MAX_CAPTION_CHARS
from inference.orders import Caption, Choice, Explanation, Meme, Order, Origin, Style
from inference.pictures import Picture, open_picture
from inference.rendering import render

if TYPE_CHECKING:
    from inference.captioner.models import Models, Viewing
    from inference.second_writer import SecondWriter

REMEMBERED_PICTURES = 4
SEARCHES = 5  # each one skips what the filter refused in the one before


class MemeMaker:
    """Its methods block, and it serves one thread at a time. Models load on first use."""

    def __init__(
        self,
        weights: Path | None = None,
        light: bool = False,
        second_writer: "SecondWriter | None" = None,
    ) -> None:
        self.gate = Gate()
        self._weights = weights or shipped_weights()
        self._light = light
        self._second_writer = second_writer
        # "Another one" and `/why` come soon after the meme, with the same bytes.
        self._open = lru_cache(REMEMBERED_PICTURES)(open_picture)
        self._view = lru_cache(REMEMBERED_PICTURES)(self._look_at)

    @cached_property
    def models(self) -> "Models":
        from inference.captioner.models import Models

        return Models(self._weights, self._light)

    def warm_up(self) -> None:
        """Load everything by making one meme, so that the first real one is quick."""
        blank = io.BytesIO()
        Image.linear_gradient("L").save(blank, "PNG")
        self.make(Order(blank.getvalue(), Caption("warming up")))
        _ = self.models.taste

    def use(self, weights: Path) -> None:
        """Make the next memes with these weights. If they are damaged, the old ones stay."""
        if "models" in vars(self):
            self.models.use(weights)
        self._weights = weights
        self._view.cache_clear()

    def make(self, order: Order) -> Meme:
        picture = self._open(order.picture)
        style = order.style
        if order.caption:
            self._check_members_text(order)
            choice = Choice(order.caption, Origin.MEMBER)
        else:
            choice = self.captions(order, 1)[0]
            if style is Style.AUTO and self._view(picture).match.cartoon:
                style = Style.CARTOON
        printed = choice.caption
        if style is Style.CARTOON and not (order.caption or printed.bottom):
            printed = as_speech(printed)
        described = self.describe(order.picture) if order.alt_text else ""
        return Meme(
            file=render(picture, printed, style, order.target),
            caption=choice.caption,
            origin=choice.origin,
            alt_text=f"{described} Caption: {choice.caption.line.replace(' | ', ' / ')}".strip(),
            scene=choice.scene,
            model_version=choice.model_version,
        )

    def captions(self, order: Order, count: int) -> list[Choice]:
        """At least one and at most `count` different captions, best first."""
        self._check_members_text(order)
        viewing = self._view(self._open(order.picture))
        if viewing.match.grim:
            raise Refused("This looks like it could be serious, so I'll pass on joking about it.")
        allowed = (
            choice
            for choice in self._choices(viewing, order)
            if self.gate.check_own([choice.caption.line], order.rules)[0].allowed
        )
        if choices := list(islice(allowed, count)):
            return choices
        raise Refused("I have no caption for this picture that passes this chat's filter.")

    def describe(self, picture: bytes) -> str:
        description = self._view(self._open(picture)).description
        return description if self.gate.check([description])[0].allowed else "A picture."

    def explain(self, picture: bytes, caption: Caption | None = None) -> Explanation:
        return self._view(self._open(picture)).explain(caption)

    def _look_at(self, picture: Picture) -> "Viewing":
        from inference.captioner.models import Viewing

        return Viewing(self.models, picture.views())

    def _check_members_text(self, order: Order) -> None:
        if order.caption and not order.caption.text:
            raise BadInput("The caption is empty. Write it as: top text | bottom text")
        for text in filter(None, [order.caption.line if order.caption else None, order.topic]):
            if len(text) > MAX_CAPTION_CHARS:
                raise BadInput(f"That text is too long: {MAX_CAPTION_CHARS} characters at most.")
            self.gate.require(text, order.rules)

    def _choices(self, viewing: "Viewing", order: Order) -> Iterator[Choice]:
        """Best first, and lazily: later ones are written only if the filter refuses the earlier."""
        if self._second_writer and not order.wild:
            for caption in self._second_writer.write(viewing.image, order.topic):
                if caption.key not in order.avoid:
                    yield Choice(caption, Origin.SECOND_WRITER, None, self._second_writer.model)
        writer, brief = self.models.writer, viewing.brief(order)
        for write in [writer.compose] * SEARCHES * order.wild + [writer.recall] * SEARCHES:
            for found in write(brief):
                yield Choice(found.caption, found.origin, found.scene, writer.version)
                brief = replace(brief, avoid={*brief.avoid, found.caption.key})
