"""`render_mode`, alike in both environments."""

import io
import warnings

from awale import _hints
from awale._games import Game
from awale._support.extras import needs

MODES = ("ansi", "human", "rgb_array")
# A game has no speed of its own. A video of it shows one step a second.
FRAMES_PER_SECOND = 1


def check_render_mode(mode: str | None) -> None:
    if mode not in (None, *MODES):
        error = ValueError if isinstance(mode, str) else TypeError
        raise error(f"render_mode must be None, 'ansi', 'human' or 'rgb_array', not {mode!r}")


def render(game: Game, mode: str | None) -> "str | _hints.NDArray[_hints.np.uint8] | None":
    """The board as text for "ansi" and as pixels for "rgb_array". "human" prints the text."""
    if mode == "ansi":
        return str(game)
    if mode == "rgb_array":
        return _pixels(game.svg())
    if mode == "human":
        print(game)
    else:
        warnings.warn("render() does nothing without a render_mode", stacklevel=3)
    return None


def _pixels(svg: str) -> "_hints.NDArray[_hints.np.uint8]":
    """A picture on white, as an array of (height, width, 3)."""
    with needs('render_mode="rgb_array"', "pillow", "rl"):
        import numpy as np
        from PIL import Image
    with needs('render_mode="rgb_array"', "resvg_py", "rl"):
        from resvg_py import svg_to_bytes

    png = svg_to_bytes(svg_string=svg, background="white")
    return np.array(Image.open(io.BytesIO(png)).convert("RGB"))
