"""Chats that like jokes about family, and votes on a model's own lines."""

import random

from benchmarks.crowds import KEYWORDS, likes_words, reactions, record_votes
from benchmarks.retraining import every_line
from bot.events import Chat
from inference.orders import Reception

LIKES = likes_words(KEYWORDS["family"])
CHATS = [Chat("telegram", f"-{number}") for number in range(1, 5)]


def indifferent(caption):
    return False


def receptions(writer, posts, likes=LIKES, seed=0):
    chance, history = random.Random(seed), []
    for choice in chance.choices(every_line(writer), k=posts):
        events = reactions(CHATS[0], "", 0.75 if likes(choice.caption) else 0.25, chance)
        laughs = sum("🤣" in event.emojis for event in events)
        history.append(Reception(choice.caption, choice.scene, laughs, len(events) - laughs))
    return history


def fill(store, writer, likes=LIKES, votes=1500):
    for chat in CHATS:
        record_votes(store, chat, every_line(writer), likes, votes, seed=votes)
