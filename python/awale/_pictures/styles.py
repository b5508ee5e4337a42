"""The colours of a board, for each `style`."""

from typing import NamedTuple

from awale._pictures.shapes import pill, stroke

_BLACK, _WHITE = "#000", "#fff"


class Style(NamedTuple):
    """The defaults are those of the style "wood"."""

    frame: str = "#2e1d11"  # behind the board and the words around it
    board: str = "#8d5a2c"
    grain: str = "#855328"
    rim: str = "#623b19"
    pit: str = "#4d2d14"
    text: str = "#fff8ec"
    muted: str = "#f3dcba"
    ink: str = "#24140a"  # the text on a pill, and the edge of a seed
    seeds: tuple[str, ...] = ("#e6e0cf", "#c9cdb8", "#d9cdb4", "#b7c0b0", "#dcd9cc")
    sown: str = "#f2c14e"
    captured: str = "#ffab99"
    swept: str = "#9fe3a6"
    value: str = "#22344d"
    highlight: str = "#5ce0a0"
    is_flat: bool = False  # It has no shading, and its pills are outlines.

    def pill(self, x: float, y: float, words: str, size: int, fill: str, ink: str = "") -> str:
        """Words on a rounded patch of the colour `fill`."""
        if self.is_flat:
            return pill(x, y, words, size, self.board, self.text, stroke(self.text, 2))
        return pill(x, y, words, size, fill, ink or self.ink)


WOOD = Style()
# The print style has no grey, which a photocopier would lose.
PRINT = Style(
    frame=_WHITE,
    board=_WHITE,
    rim=_BLACK,
    pit=_WHITE,
    text=_BLACK,
    muted=_BLACK,
    ink=_WHITE,
    seeds=(_BLACK,),
    sown=_BLACK,
    captured=_BLACK,
    swept=_BLACK,
    value=_BLACK,
    highlight=_BLACK,
    is_flat=True,
)
STYLES = {"wood": WOOD, "print": PRINT}
