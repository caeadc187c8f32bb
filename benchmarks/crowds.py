"""Simulated chats that talk to the real handlers, with hidden tastes and noisy, sparse voters."""

import itertools
import math
import random
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from bot.adapter import Limits, Reply
from bot.dispatch import Dispatcher
from bot.events import Attachment, Chat, ReactionsSet, Request
from bot.settings import Settings
from bot.storage import Store
from bot.turn import Services
from bot.worker import Worker
from inference.captioner.eyes import Lens, Sight
from inference.captioner.models import Models, Viewing
from inference.maker import MemeMaker
from inference.orders import Caption, Choice, Meme, Order, Rendered, Target
from inference.training.features import Features
from inference.training.photos import PHOTO_FOLDERS, pictures_in

MEMBERS, TURNOUT = 6, 0.3
# A line of the right taste gets a laugh from 75% of its voters, and another from 25%.
USUAL_LOGIT, TASTE_LOGIT = -1.1, 2.2
# Voters also mind a caption that suits the picture less well, or that is a weaker joke.
MISFIT_LOGIT, SCORE_LOGIT = 0.1, 0.5

NO_FILE = Rendered(b"", "jpg", "image/jpeg", 0, 0, animated=False)
Likes = Callable[[Caption], bool]
KEYWORDS = {
    "office": "boss manager meeting office job work working coworker employee interview hr intern "
    "deadline promotion salary resume career shift client company ceo staff hired fired email",
    "family": "mom dad mother father parent grandma grandpa aunt uncle cousin sister brother "
    "sibling family son daughter kid child children toddler",
    "money": "money dollar pay paid paying price cost rent bank budget bill cash tax savings buy "
    "bought afford paycheck payday loan debt fee refund expensive cheap spent",
    "food": "food eat ate eating dinner lunch breakfast snack pizza sandwich cheese chicken cake "
    "salad soup fries hungry recipe restaurant waiter menu dessert meal bread leftovers",
    "clothes": "wear wearing wore outfit dress dressed shirt pants jeans jacket coat sweater shoe "
    "sock hat suit tie hoodie pocket fashion haircut hair",
}


def likes_words(words: str) -> Likes:
    pattern = re.compile(rf"\b({'|'.join(words.split())})s?\b")
    return lambda caption: bool(pattern.search(caption.text))


def reactions(
    chat: Chat, message: str, laugh_chance: float, chance: random.Random, members: int = MEMBERS
) -> list[ReactionsSet]:
    voters = chance.sample(range(members), sum(chance.random() < TURNOUT for _ in range(MEMBERS)))
    emojis = (frozenset("🤣" if chance.random() < laugh_chance else "👎") for _ in voters)
    return [ReactionsSet(chat, message, f"{chat.id}-{v}", next(emojis)) for v in voters]


def record_votes(
    store: Store, chat: Chat, choices: Sequence[Choice], likes: Likes, votes: int, seed: int = 0
) -> None:
    """Posts and votes written straight to the store, for when there are too many to make."""
    chance = random.Random(f"{chat.id} {seed}")
    with store.db.atomic():
        while votes > 0:
            choice = chance.choice(choices)
            post = store.posts.add_entry(chat, None, choice)
            laugh_chance = 0.75 if likes(choice.caption) else 0.25
            for event in reactions(chat, "", laugh_chance, chance, members=40)[:votes]:
                store.feedback.set_reactions(post, event)
                votes -= 1


class Gallery:
    """Real photos, whose encoder outputs come from the training cache."""

    def __init__(self, data: Path, weights: Path, cache: Path, count: int) -> None:
        self.names = random.Random(0).sample(pictures_in(data, *PHOTO_FOLDERS), count)
        features, lens = Features(cache), Lens.load(weights)
        grids = map(lens.narrow, features.grids(data, self.names))
        sights = map(Sight, grids, features.pictures(data, self.names))
        self.sights = dict(zip(self.names, sights, strict=True))

    def see(self, views: list[str]) -> Sight:
        return self.sights[views[0]]


class GalleryModels(Models):
    def __init__(self, weights: Path, gallery: Gallery) -> None:
        self.eyes = gallery
        self.use(weights)


class GalleryMaker(MemeMaker):
    """The real maker, except that a picture is its name in the gallery and nothing is drawn."""

    def __init__(self, weights: Path, gallery: Gallery) -> None:
        super().__init__(weights)
        self.models = GalleryModels(weights, gallery)
        self._open = bytes.decode
        self._view = self.viewing = cache(lambda name: Viewing(self.models, [name]))
        self.usable = [name for name in gallery.names if not self.viewing(name).match.grim]

    def make(self, order: Order) -> Meme:
        (choice,) = self.captions(replace(order, seed=len(order.history)), 1)
        facts = choice.origin, choice.caption.line, choice.scene, choice.model_version
        return Meme(NO_FILE, choice.caption, *facts)

    def misfit(self, picture: str, caption: Caption) -> float:
        """How far the caption's scene is behind the picture's nearest, in SigLIP's logits."""
        writer, logits = self.models.writer, self.viewing(picture).match.logits
        scene = writer.repertoire.line_scenes[writer.positions[caption.line]]
        return float(logits.max() - logits[scene])

    def laugh_chance(self, picture: str, caption: Caption, likes: Likes) -> float:
        scores = self.models.writer.repertoire.line_scores
        merit = float(scores[self.models.writer.positions[caption.line]] - scores.mean())
        logit = USUAL_LOGIT + TASTE_LOGIT * likes(caption) + SCORE_LOGIT * merit
        return 1 / (1 + math.exp(MISFIT_LOGIT * self.misfit(picture, caption) - logit))


class Platform:
    """As much of an adapter as memes, reactions and operators' commands need."""

    name = platform = how_to = "simulation"

    def __init__(self, settings: Settings, maker: MemeMaker) -> None:
        self.services = Services(settings, Store(settings.home), Worker(maker, settings.queue_size))
        self._inbox, self._ids = Dispatcher(self, self.services), map(str, itertools.count(1))
        self.replies: list[Reply] = []

    async def command(self, chat: Chat, command: str, *pictures: str) -> tuple[str, Reply]:
        """The id and the content of the bot's last answer."""
        attachments = tuple(map(Attachment, pictures))
        await self._inbox.submit(Request(next(self._ids), chat, "1", command, pictures=attachments))
        return str(len(self.replies)), self.replies[-1]

    async def meme(self, chat: Chat, picture: str) -> tuple[str, Caption]:
        message, reply = await self.command(chat, "meme", picture)
        assert reply.file, reply.text
        return message, Caption.parse(reply.alt_text)

    async def react(
        self, chat: Chat, message: str, laugh_chance: float, chance: random.Random
    ) -> int:
        events = reactions(chat, message, laugh_chance, chance)
        for event in events:
            await self._inbox.submit(event)
        return len(events)

    def close(self) -> None:
        self.services.worker.close()
        self.services.store.close()

    def limits(self, request: Request) -> Limits:
        return Limits(Target(), download_bytes=2**20, text_chars=4096, alt_text=True)

    async def acknowledge(self, request: Request, slow: bool, public: bool) -> None:
        pass

    async def download(self, request: Request, attachment: Attachment, max_bytes: int) -> bytes:
        return attachment.ref.encode()

    async def post(self, request: Request, reply: Reply) -> str:
        self.replies.append(reply)
        return str(len(self.replies))

    say = post
