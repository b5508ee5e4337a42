"""Writes verdicts into a game, beside its users' notes.

A review's own words stand in `[review: ...]`, so that the next review can tell them and replace
them; once edited they are the user's. Where it set the move's mark, that is repeated in the
brackets: `[review ??: ...]`.
"""

import re

from awale._games import Game
from awale._games.values import letter
from awale._review.verdict import Verdict, value_before

_MARGIN = r"~?[+-]?\d+"
_OWN_WORDS = re.compile(
    rf"( )?\[review(?: (?P<mark>\?\??))?: {_MARGIN}, loses \d+; [A-Ga-g] was better\](?(1)| ?)"
)
_OWN_LINE = re.compile(rf"\[review: {_MARGIN}\]")
_TURNS_OF_A_LINE = 4


def better_letter(verdict: Verdict) -> str:
    """The letter of the best pit."""
    return letter(verdict.move.side, verdict.best)


def margin(value: int, *, exact: bool) -> str:
    """A value, as in "+4", or "~+4" for an estimate."""
    return ("" if exact else "~") + (f"{value:+}" if value else "0")


def annotate(game: Game, verdicts: list[Verdict], lines: list[list[int]]) -> None:
    """Replaces any earlier review's notes in `game`."""
    for number, (verdict, line) in enumerate(zip(verdicts, lines, strict=True), 1):
        _remove_own(game, number)
        if verdict.mark:
            _add(game, number, verdict)
            others = game.variations.get(number, [])
            if all([move.pit for move in other.moves[:1]] != line[:1] for other in others):
                better = _play_line(game._variation(number), line, verdict)
                game.variations[number] = [*others, better]


def _add(game: Game, number: int, verdict: Verdict) -> None:
    claim = "" if number in game.marks else f" {verdict.mark}"
    game.marks.setdefault(number, verdict.mark)
    value = margin(verdict.value, exact=verdict.exact)
    words = f"[review{claim}: {value}, loses {verdict.loss}; {better_letter(verdict)} was better]"
    game.comments[number] = f"{game.comments[number]} {words}" if number in game.comments else words


def _play_line(variation: Game, line: list[int], verdict: Verdict) -> Game:
    turns = 0
    for pit in line:
        turns += not variation.push(pit).replay
        if turns == _TURNS_OF_A_LINE or variation.outcome:
            break
    value = margin(value_before(verdict), exact=verdict.exact)
    variation.comments[len(variation.moves)] = f"[review: {value}]"
    return variation


def _remove_own(game: Game, number: int) -> None:
    if own := _OWN_WORDS.search(str(game.comments.get(number, ""))):
        if own["mark"] and game.marks.get(number) == own["mark"]:
            del game.marks[number]
        game.comments[number] = _OWN_WORDS.sub("", own.string, count=1)
        if not game.comments[number]:
            del game.comments[number]
    if kept := [each for each in game.variations.pop(number, []) if not _is_own(each)]:
        game.variations[number] = kept


def _is_own(variation: Game) -> bool:
    """Whether a review made it, and nobody has added to it since."""
    words = variation.comments.get(len(variation.moves), "")
    notes = len(variation.comments) + len(variation.marks) + len(variation.variations)
    return notes == 1 and bool(_OWN_LINE.fullmatch(str(words)))
