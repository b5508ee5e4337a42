"""`render_mode`, alike in both environments."""

import warnings

from awale._games.classes import Game

MODES = ("ansi", "human")


def check_render_mode(mode: str | None) -> None:
    if mode not in (None, *MODES):
        error = ValueError if isinstance(mode, str) else TypeError
        raise error(f"render_mode must be None, 'ansi' or 'human', not {mode!r}")


def render(game: Game, mode: str | None) -> str | None:
    """The board as text: returned in the mode "ansi", and printed in the mode "human"."""
    if mode == "ansi":
        return str(game)
    if mode == "human":
        print(game)
    else:
        warnings.warn("render() does nothing without a render_mode", stacklevel=3)
    return None
