"""A board as a person gave it, and the rules that fit it."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from awale import _core
from awale._games.position import Position
from awale._games.rules import Rules, parse_rules
from awale._games.words import plural

_GIVES_PITS = re.compile(r"pits=|\(\s*[0-9]", re.IGNORECASE)


def rules_in_words(rules: Rules, omit: Collection[str] = ()) -> str:
    """Text for `parse_rules`, without the settings that are named in `omit`."""
    settings = {"pits": rules.pits, "seeds": rules.seeds} | rules._options()
    words = (f"{name}={value}" for name, value in settings.items() if name not in omit)
    return " ".join([type(rules).__name__, *words])


class Setup(NamedTuple):
    """A board as it was given. It is not swept, so it can still get another side to move."""

    rules: Rules
    south: Sequence[int]
    north: Sequence[int]
    turn: int

    @classmethod
    def parse(cls, text: str, rules: Rules) -> "Setup":
        return cls(rules, *Position._setup_in(text, rules))

    def position(self) -> Position:
        return Position(*self)


def rules_for(board: str, rules: str) -> Rules:
    """Unless the `rules` give the pits, they are those of the typed `board`."""
    if not _GIVES_PITS.search(rules) and (pits := Position._pits_in(board)) is not None:
        rules += f" pits={min(max(pits, 1), _core._MAX_PITS)}"
    return parse_rules(rules)


def doubts_about(position: Position, rules: str) -> str:
    """A line for each number in which a typed board differs from the `rules` as they were given."""
    try:
        given = parse_rules(rules)
    except ValueError:
        # They hold too many seeds for any board but a small one.
        given = position.rules
    sizes = [
        (position.rules.pits, given.pits, "pit", " a side"),
        (sum(position.south + position.north), 2 * given.pits * given.seeds, "seed", ""),
    ]
    differences = [
        f"Check the board: it has {plural(typed, noun)}{where}, not the usual {usual}.\n"
        for typed, usual, noun, where in sizes
        if typed != usual
    ]
    return "".join(differences)
