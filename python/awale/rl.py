"""Kalah and Oware as a PettingZoo environment. It needs the extra `rl`."""

from __future__ import annotations

from typing import Any

from awale import _hints
from awale._core import Kalah, Oware
from awale._games.classes import Position

__all__ = ["env"]


def env(
    rules: Kalah | Oware | Position = Kalah(),  # noqa: B008  # Rules are immutable.
    render_mode: str | None = None,
) -> _hints.AECEnv[str, dict[str, _hints.NDArray[Any]], int]:
    """An AEC environment whose agents are "south" and "north", from rules or a `Position`.

    An observation is `{"observation": rows, "action_mask": pits}`, with the observer's row first.
    `render_mode` is None, "ansi" to return the board as text, or "human" to print it.
    """
    from awale._environment import make

    return make(rules, render_mode)
