"""The list of models, for chats and for the command line."""

from pathlib import Path
from typing import Any

from bot.learning.runs import Runs
from bot.learning.versions import SHIPPED, Version, Versions

LISTED_IN_WORDS = 12  # a chat message has a limit


def facts(version: Version, live: Version) -> dict[str, Any]:
    card, created = version.card, version.created
    return {
        "id": version.id,
        "name": version.name,
        "kind": "retrained" if card else SHIPPED if version.name == SHIPPED else "trained",
        "live": version == live,
        "created": created and created.isoformat(),
        "base": card and card.base_id,
        "votes": card and card.votes,
        "accuracy": card and card.accuracy,
        "previous_accuracy": card and card.replaced_accuracy,
    }


def in_words(version: Version) -> str:
    card, created = version.card, version.created
    if not created:
        return f"{version.id}: the shipped model"
    when = f"{created:%Y-%m-%d %H:%M} UTC"
    if not card:
        return f"{version.id}: from memebot train, {when}"
    return (
        f"{version.id}: retrained on {card.votes:,} votes, {when}, "
        f"held-out accuracy {card.replaced_accuracy:.0%} → {card.accuracy:.0%}"
    )


def overview(home: Path) -> str:
    versions, runs = Versions(home), Runs(home)
    live, (shipped, *own) = versions.live(), versions.all()
    others = [v for v in [*own[::-1][:LISTED_IN_WORDS], shipped] if v != live]
    lines = [f"Live: {in_words(live)}", *(f"Kept: {in_words(version)}" for version in others)]
    if progress := runs.progress():
        lines += ["", f"Retraining now. {progress}."]
    elif last := runs.last():
        lines += [
            "",
            f"Last retraining, {last.finished[:16].replace('T', ' ')} UTC: {last.message}",
        ]
    return "\n".join(lines)
