"""Pieces of SVG. Boxes and text are placed by their centres."""

import re
from html import escape

_NOT_XML = re.compile("[^\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
# resvg knows no "system-ui", and draws no text unless it finds one of these fonts by its name.
_FONTS = "system-ui,Arial,Helvetica,Liberation Sans,DejaVu Sans,Noto Sans,sans-serif"


def root(view_box: str, width: float, height: float, label: str) -> str:
    """The opening tag of a picture, which shrinks to fit a narrow page."""
    # "block-size:auto" stands in for "height:auto", which CairoSVG reads as 0 and so draws nothing.
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{view_box}" width="{width:g}" '
        f'height="{height:g}" style="max-width:100%;block-size:auto" font-family="{_FONTS}" '
        f'text-anchor="middle" role="group" aria-label="{quote(label)}">'
    )


def quote(words: str) -> str:
    return escape(_NOT_XML.sub(" ", words))


def stroke(colour: str, width: float) -> str:
    return f' stroke="{colour}" stroke-width="{width}"'


def line(data: str, colour: str, width: float) -> str:
    return f'<path d="{data}" fill="none" stroke-linejoin="round"{stroke(colour, width)}/>'


def box(
    x: float, y: float, width: float, height: float, corner: float, fill: str, more: str = ""
) -> str:
    return (
        f'<rect x="{x - width / 2:g}" y="{y - height / 2:g}" width="{width:g}" '
        f'height="{height:g}" rx="{corner:g}" fill="{fill}"{more}/>'
    )


def text(
    x: float, y: float, words: str, size: int, fill: str, *, bold: bool = False, anchor: str = ""
) -> str:
    """With an `anchor` of "start" or "end", that end of the words is at `x`."""
    more = ' font-weight="bold"' * bold + (anchor and f' text-anchor="{anchor}"')
    place = f'x="{x:g}" y="{y + 0.36 * size:g}"'
    return words and f'<text {place} font-size="{size}" fill="{fill}"{more}>{quote(words)}</text>'


def pill(x: float, y: float, words: str, size: int, fill: str, ink: str, more: str = "") -> str:
    height = size + 6
    width = max(0.68 * size * len(words) + 12, height + 4)
    patch = box(x, y, width, height, height / 2, fill, more)
    return patch + text(x, y, words, size, ink, bold=True)
