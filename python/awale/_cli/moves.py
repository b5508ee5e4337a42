"""Moves as people type them."""

import re

from awale._games import Game, Side
from awale._games.values import letter

# What a record has beside the letters: move numbers, gains, marks and a closing full stop.
_DECORATION = re.compile(r"\b[0-9]+\.+(?=\s*[A-Ga-g])|\+[0-9]+|[!?,;]|\.$")


def split_moves(text: str) -> list[str]:
    """Each move of a line: a letter or a number. Nothing if the line holds anything else."""
    moves: list[str] = []
    for word in _DECORATION.sub(" ", text).split():
        if not re.fullmatch(r"[A-Ga-g]+|[0-9]{1,2}", word):
            return []
        moves += [word] if word.isdigit() else word
    return moves


def push_typed(game: Game, moves: list[str], *, only: Side | None = None) -> None:
    """Plays all the `moves`, or else raises `ValueError` and plays none.

    If they mix capitals and small letters, each letter's case must be that of its side. With
    `only`, every move must be that side's.
    """
    word = "".join(moves)
    has_both_cases = word not in (word.lower(), word.upper())
    for count, move in enumerate(moves):
        side = game.turn
        try:
            if only not in (None, side) and not game.outcome:
                raise ValueError("your turn is over")
            if not move.isdigit():
                push_letter(game, move, check_case=has_both_cases)
            elif int(move) < game.rules.pits:
                # As a letter, so that a refusal names the pit as the board does.
                game.push(letter(side, int(move)))
            else:
                game.push(int(move))
        except ValueError as error:
            played = take_back(game, count)
            message = f"After {played}, {error}. Nothing was played" if played else str(error)
            raise ValueError(message) from None


def take_back(game: Game, count: int) -> str:
    """Takes back the last `count` moves, and returns their letters in the order of play."""
    return " ".join(reversed([game.pop().letter for _ in range(count)]))


def push_letter(game: Game, move: str, *, check_case: bool) -> None:
    """Plays one letter. Capitals are South's pits, and small letters are North's."""
    owner, mover = Side(move.islower()), game.turn
    if check_case and owner != mover and not game.outcome:
        raise ValueError(f"{move} is {owner.name.title()}'s, but {mover.name.title()} is to move")
    game.push(move)
