"""`/why` and `/describe`: what the bot sees in a picture."""

from bot.adapter import Reply
from bot.turn import Turn
from bot.worker import Maker
from inference.errors import Refused
from inference.orders import Origin

AUTHORSHIP = {
    Origin.RECALLED: "I picked the caption from the lines that I have learnt.",
    Origin.COMPOSED: "I made the caption up on the spot.",
    Origin.SECOND_WRITER: "The caption came from a second writer, another model.",
    Origin.MEMBER: "The words were a member's own.",
}


async def why(turn: Turn) -> None:
    request, rules = turn.request, turn.rules
    if request.pictures:
        post = None
    else:
        post = turn.required_subject() if request.subject else turn.latest()
    picture = await turn.download(post.picture if post else turn.pictures()[0])

    def look(maker: Maker) -> Reply:
        seen = maker.explain(picture, post.caption if post else None)
        verdicts = maker.gate.check([scene for scene, _ in seen.scenes], rules)
        lines = [
            f"• {scene} ({share:.0%})"
            for (scene, share), verdict in zip(seen.scenes, verdicts, strict=True)
            if verdict.allowed
        ]
        ending = "The bright patches are where I looked."
        if post:
            ending += f" {AUTHORSHIP[post.origin]}"
        return Reply(
            "\n".join(["What I saw:", *lines, ending]),
            file=seen.attention_map,
            alt_text="The picture, lit up where the bot looked.",
        )

    await turn.adapter.post(request, await turn.services.worker.run(look))


async def describe(turn: Turn) -> None:
    picture, rules = await turn.download(turn.pictures()[0]), turn.rules

    def look(maker: Maker) -> str:
        description = maker.describe(picture)
        if not maker.gate.check([description], rules)[0].allowed:
            raise Refused("My description of that picture didn't pass this chat's filter.")
        return description

    await turn.adapter.post(turn.request, Reply(await turn.services.worker.run(look)))
