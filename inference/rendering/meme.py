"""The renderer's front door."""

from inference import limits
from inference.errors import BadInput
from inference.orders import Caption, Rendered, Style, Target
from inference.pictures import Picture
from inference.rendering import styles
from inference.rendering.encoding import encode
from inference.rendering.layout import Layout
from inference.rendering.placement import unobtrusive
from inference.rendering.wrapping import paragraphs_of

_STYLES = {
    Style.CLASSIC: styles.classic,
    Style.BAR: styles.bar,
    Style.DEMOTIVATOR: styles.demotivator,
    Style.CARTOON: styles.cartoon,
}


def render(
    picture: Picture,
    caption: Caption,
    style: Style = Style.AUTO,
    target: Target = Target(),  # noqa: B008
) -> Rendered:
    """Raises `BadInput` for a caption or picture at fault, `Unavailable` for a missing font."""
    return encode(picture, lay_out(picture, caption, style), target)


def lay_out(picture: Picture, caption: Caption, style: Style) -> Layout:
    if len(caption.top) + len(caption.bottom) > limits.MAX_CAPTION_CHARS:
        raise BadInput(
            f"That caption is too long: the limit is {limits.MAX_CAPTION_CHARS:,} characters."
        )
    if not paragraphs_of(caption.text):
        return Layout(picture.size, "black", (0, 0), [])
    if style == Style.AUTO:
        return unobtrusive(picture, caption)
    return _STYLES[style](picture.size, caption)
