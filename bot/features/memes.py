"""Pictures in, memes out."""

from bot.adapter import Reply
from bot.events import Attachment
from bot.features.votes import meme_buttons
from bot.features.wishes import Wish, read_wish
from bot.storage.ledger import Tally
from bot.turn import Turn
from inference.errors import BadInput, Refused
from inference.orders import Order


async def meme(turn: Turn) -> None:
    """A meme for each picture. One that fails does not hold up the rest of an album."""
    if not turn.request.addressed:
        return await _post_meme(turn, turn.request.pictures[0], Wish())
    pictures, wish = turn.pictures(), read_wish(turn.request.text)
    if wish.caption and turn.store.posts.is_retired(turn.request.chat, wish.caption):
        raise Refused("An admin has retired that caption in this chat.")
    failures = []
    for picture in pictures:
        try:
            await _post_meme(turn, picture, wish)
        except (BadInput, Refused) as error:
            failures.append(error)
    if failures:
        raise failures[0]


async def another(turn: Turn) -> None:
    post = turn.required_subject()
    await _post_meme(turn, post.picture, Wish(topic=post.topic, wild=post.wild, style=post.style))


async def order_for(turn: Turn, picture: Attachment, wish: Wish) -> Order:
    return Order(
        picture=await turn.download(picture),
        caption=wish.caption,
        topic=wish.topic,
        wild=wish.wild,
        style=wish.style,
        avoid=turn.store.posts.keys_to_avoid(turn.request.chat),
        target=turn.limits.target,
        rules=turn.rules,
        alt_text=turn.limits.alt_text,
        history=() if wish.caption else turn.history(),
    )


async def _post_meme(turn: Turn, picture: Attachment, wish: Wish) -> None:
    request, posts = turn.request, turn.store.posts
    order = await order_for(turn, picture, wish)
    made = await turn.services.worker.run(lambda maker: maker.make(order))
    # Stored first: a send that times out may still have arrived, and its buttons must work.
    post = posts.add(request, picture, order, made)
    reply = Reply(buttons=meme_buttons(post, Tally()), file=made.file, alt_text=made.alt_text)
    posts.confirm(post, await turn.adapter.post(request, reply))
