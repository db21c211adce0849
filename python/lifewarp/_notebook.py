"""The HTML with which results show themselves in a notebook."""

import base64
import html
from collections.abc import Iterable, Sequence

from . import _arguments, _native

THUMBNAIL = (56, 56)
# A longer code is cut short.
MAX_CODE = 60


class Markup(str):
    """HTML that is not to be escaped."""


def image(data: bytes, kind: str, description: str) -> Markup:
    source = f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
    return Markup(f'<img src="{source}" alt="{html.escape(description)}">')


def picture(code: str, size: tuple[int, int] = THUMBNAIL) -> Markup:
    """The object that an apgcode or a line of RLE spells, if it spells one."""
    overrides, resources = _arguments.NO_OVERRIDES, _arguments.USUAL_RESOURCES
    try:
        state = _native.read(code.encode(), None, None, None, overrides, resources)[0]
    except ValueError:
        return Markup("")
    return image(_native.Drawing(state, None, size, None, False).png(state), "png", shortened(code))


def shortened(code: str) -> str:
    return code if len(code) <= MAX_CODE else code[: MAX_CODE - 1] + "…"


def table(header: Sequence[str], rows: Iterable[Iterable[object]], caption: str = "") -> Markup:
    def line(tag: str, cells: Iterable[object]) -> str:
        texts = (
            cell if isinstance(cell, Markup) else html.escape("" if cell is None else str(cell))
            for cell in cells
        )
        return "<tr>" + "".join(f"<{tag}>{text}</{tag}>" for text in texts) + "</tr>"

    top = f"<caption>{html.escape(caption)}</caption>" if caption else ""
    head = f"<thead>{line('th', header)}</thead>" if header else ""
    return Markup(f"<table>{top}{head}<tbody>{''.join(line('td', row) for row in rows)}</tbody></table>")
