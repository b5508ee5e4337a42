"""The colours of a board, for each `style`."""

from typing import NamedTuple

from awale._pictures.shapes import pill, stroke

_BLACK, _WHITE = "#000", "#fff"


class Style(NamedTuple):
    """The defaults are those of the style "wood"."""

    board: str = "#7a4a26"
    rim: str = "#4a2a12"
    pit: str = "#3f2410"
    track: str = "#b98a5c"
    text: str = "#fff8ec"
    muted: str = "#ecd2b0"
    ink: str = "#2a1708"  # the text on a pill, and the edge of a seed
    seed: str = "#e9dcc0"
    sown: str = "#ffc933"
    captured: str = "#ff9d8a"
    swept: str = "#9fe3a6"
    value: str = "#d5e3f0"
    highlight: str = "#35d6ff"
    has_outlined_pills: bool = False

    def pill(self, x: float, y: float, words: str, size: int, fill: str, ink: str = "") -> str:
        """Words on a rounded patch of the colour `fill`."""
        if self.has_outlined_pills:
            return pill(x, y, words, size, self.board, self.text, stroke(self.text, 1.5))
        return pill(x, y, words, size, fill, ink or self.ink)


WOOD = Style()
# The print style has no grey, which a photocopier would lose.
PRINT = Style(
    board=_WHITE,
    rim=_BLACK,
    pit=_WHITE,
    track=_BLACK,
    text=_BLACK,
    muted=_BLACK,
    ink=_WHITE,
    seed=_BLACK,
    sown=_BLACK,
    captured=_BLACK,
    swept=_BLACK,
    value=_BLACK,
    highlight=_BLACK,
    has_outlined_pills=True,
)
STYLES = {"wood": WOOD, "print": PRINT}
