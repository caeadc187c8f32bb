"""Members report a meme. Admins remove it or keep it."""

from bot.adapter import Button, Reply
from bot.features.wording import counted
from bot.storage.posts import Post
from bot.turn import Turn

REPORTS_AT_A_TIME = 5


async def report(turn: Turn) -> None:
    if turn.store.reports.add(turn.pressed_meme().id, turn.request):
        await turn.say_privately("Reported, without your name. Admins see it with /reports.")
    else:
        await turn.say_privately("You have already reported this meme.")


async def remove(turn: Turn) -> None:
    await _take_down(turn, turn.pressed_meme())


async def uphold(turn: Turn) -> None:
    await _take_down(turn, turn.required_subject())


async def _take_down(turn: Turn, post: Post) -> None:
    turn.store.posts.remove(post.id)
    if post.message and await turn.adapter.delete(turn.request, post.message):
        await turn.say("Removed. That caption won't appear in this chat again.")
    else:
        await turn.say(
            "That caption won't appear in this chat again, but I'm not allowed to delete the "
            "message. Please delete it yourself."
        )


async def keep(turn: Turn) -> None:
    turn.store.reports.dismiss(turn.required_subject().id)
    await turn.say("Kept. Its reports are cleared.")


async def list_reports(turn: Turn) -> None:
    """Each card points at its meme, so that nothing objectionable is said twice."""
    chat = turn.request.chat
    reports = turn.store.reports.open(chat)
    if not reports:
        await turn.say("There are no reported memes here.")
    for number, (post_id, count) in enumerate(reports[:REPORTS_AT_A_TIME], start=1):
        post = turn.store.posts.by_id(chat, str(post_id))
        card = Reply(
            f"Reported by {counted(count, 'member')} ({number} of {len(reports)}).",
            (
                (
                    Button("Remove it", "uphold", str(post_id)),
                    Button("Keep it", "keep", str(post_id)),
                ),
            ),
            about=post.message if post else None,
        )
        await turn.adapter.say(turn.request, card)
