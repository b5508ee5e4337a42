"""Moves, players and results in words."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from awale._games.values import Move, Side, letter

if TYPE_CHECKING:
    from awale._games.game import Game


def spell(side: Side, pits: Iterable[int]) -> str:
    """One side's pits as letters, as in "F C B E"."""
    return " ".join(letter(side, pit) for pit in pits)


def move_number(number: int, side: Side) -> str:
    """A move's number as in a record: "3." for South, and "3..." for North."""
    return f"{number}{'...' if side else '.'}"


def describe(moves: Sequence[Move]) -> str:
    """Some moves of one turn in words, as in "South played F C and captured 5 seeds"."""
    side, captured = moves[0].side, sum(move.captured for move in moves)
    capture = f" and captured {plural(captured, 'seed')}" if captured else ""
    return f"{side.name.title()} played {spell(side, (move.pit for move in moves))}{capture}"


def last_turn(game: Game) -> str:
    """A game's last turn as a sentence, or nothing if it has no move."""
    if not (moves := game.moves):
        return ""
    start = len(moves) - 1
    while start and moves[start - 1].replay:
        start -= 1
    return last_moves(game, len(moves) - start)


def last_moves(game: Game, count: int) -> str:
    """A game's last `count` moves, with a sentence on a line of its own for each turn."""
    turns = groupby(game.moves[-count:], lambda move: move.side)
    text = ".\n".join(describe(list(moves)) for _, moves in turns)
    return text + (", earning a replay." if replays(game) else ".")


def replays(game: Game) -> bool:
    """Whether the side that has just moved has earned another move."""
    return not game.outcome and any(move.replay for move in game.moves[-1:]) and not has_pass(game)


def has_pass(game: Game) -> bool:
    """Whether a pass followed the last move. Without one, its last seed decides on a replay."""
    movers_store = 0, game.rules.pits
    return game.moves[-1].replay != (game._trace().last == movers_store)


def notes_on(game: Game) -> Iterator[str]:
    """Explains what the board does not show about the last move: a pass, grand slam or sweep."""
    move, trace = game.moves[-1], game._trace()
    if has_pass(game):
        yield f"{game.turn.other.name.title()} has no seeds and passes"
    if trace.spared:
        yield f"A grand slam captures nothing: {move.side.other.name.title()} keeps its seeds"
    south, north = (trace.swept[side ^ move.side][-1] for side in Side)
    if south or north:
        yield f"The sweep added {south} for South and {north} for North"


def state_of_play(game: Game) -> str:
    """The side to move or the result, or both if a game is decided before its end."""
    if game.result == "*" or game.outcome:
        return game._status()
    return f"{game._status()}. {game.turn.name.title()} may play on"


def signed(value: float) -> str:
    """A value, as in "+4", "0" or "-4". A float is an estimate, and has a tenth: "+4.0"."""
    value = round(value, 1)
    return f"{value:+}" if value else str(abs(value))


def about(amount: int | str, *, exact: bool) -> str:
    """An amount, as in "4", or "about 4" for an estimate."""
    return str(amount) if exact else f"about {amount}"


def forecast(side: Side, value: float, bounds: tuple[int, int] | None) -> str:
    """A sentence on how an unfinished game will end, given the value for `side` and its bounds."""
    (low, high), winner = bounds or (-1, 1), Side(side ^ (value < 0)).name.title()
    if low == high == 0:
        return "With best play, it is a draw."
    if low > 0 or high < 0:
        margin = f"{'' if low == high else 'at least '}{max(low, -high)}"
        return f"With best play, {winner} wins by {margin}."
    safe = side if low == 0 else side.other if high == 0 else None
    proven = "" if safe is None else f" {safe.name.title()} can force at least a draw."
    if not round(value):
        return f"The game should end about level.{proven}"
    return f"{winner} should win by about {round(abs(value), 1)}.{proven}"


def player(side: Side, tags: Mapping[str, str], role: str = "") -> str:
    """A side's title with its player's name and any `role`, as in "North (Ada, level 2)"."""
    title = side.name.title()
    details = ", ".join(filter(None, map(short_name, [str(tags.get(title) or ""), role])))
    return f"{title} ({details})" if details else title


def short_name(name: str) -> str:
    """A name on one line, and short enough for a picture or a table."""
    name = re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", name).strip()
    return name if len(name) <= 24 else name[:23] + "…"


def plural(count: int, noun: str) -> str:
    """A count and its noun, as in "1 seed", "2 seeds" or "2 inaccuracies"."""
    return f"{count} {noun if count == 1 else re.sub('cy$', 'cie', noun) + 's'}"
