"""Moves, players and results in words."""

import re
from collections.abc import Iterator, Mapping

from awale._core import Game
from awale._games.values import Move, Side


def describe(move: Move) -> str:
    """A move in words."""
    capture = f" and captured {plural(move.captured, 'seed')}" if move.captured else ""
    return f"{move.side.name.title()} played pit {move.pit}{capture}"


def last_turn(game: Game) -> list[str]:
    """Each move of a game's last turn, and whether it earned a replay."""
    moves = game.moves
    start = max(len(moves) - 1, 0)
    while start and moves[start - 1].replay:
        start -= 1
    return [
        describe(move) + (", earning a replay." if number < len(moves) or replays(game) else ".")
        for number, move in enumerate(moves[start:], start + 1)
    ]


def replays(game: Game) -> bool:
    """Whether the side that has just moved moves again."""
    return not game.outcome and any(move.replay for move in game.moves[-1:])


def notes_on(game: Game) -> Iterator[str]:
    """Explains what the board does not show about the last move: a grand slam, or the sweep."""
    move, trace = game.moves[-1], game._trace()
    if trace.spared:
        yield f"A grand slam captures nothing: {Side(1 - move.side).name.title()} keeps its seeds"
    south, north = (trace.swept[side ^ move.side][-1] for side in Side)
    if south or north:
        yield f"The sweep added {south} for South and {north} for North"


def standing(game: Game) -> str:
    """The side to move or the result, or both if a game is decided before its end."""
    if game.result == "*" or game.outcome:
        return game._status()
    return f"{game._status()}. {game.position.turn.name.title()} may play on"


def player(side: Side, tags: Mapping[str, str], role: str = "") -> str:
    """A side's title with its player's name and any `role`, as in "North (Ada, level 2)"."""
    title = side.name.title()
    details = ", ".join(filter(None, map(_shorten, [str(tags.get(title) or ""), role])))
    return f"{title} ({details})" if details else title


def _shorten(name: str) -> str:
    name = re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", name).strip()
    return name if len(name) <= 24 else name[:23] + "…"


def plural(count: int, noun: str) -> str:
    """A count and its noun, as in "1 seed" or "2 seeds"."""
    return f"{count} {noun}{'' if count == 1 else 's'}"
