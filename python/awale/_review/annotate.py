"""Writes verdicts into a game, beside the user's own notes.

A review's comments have the form `[review: ...]`, so that the next review can recognise and replace
them. One that has been edited out of that form is the user's. If the review also set the move's
mark, the comment repeats it: `[review ??: ...]`.
"""

import re

from awale._games import Game
from awale._games.values import letter
from awale._games.words import about, signed
from awale._review.verdict import Verdict, value_before

# Stored records also have "~" for "about".
_VALUE = r"(?:about |~)?[+-]?\d+"
_REVIEW_COMMENT = re.compile(
    rf"( )?\[review(?: (?P<mark>\?[?!]?))?: {_VALUE}, loses \d+; [A-Ga-g] was better\](?(1)| ?)"
)
_REVIEW_VARIATION_COMMENT = re.compile(rf"\[review: {_VALUE}\]")
_VARIATION_TURNS = 4


def better_letter(verdict: Verdict) -> str:
    return letter(verdict.move.side, verdict.best)


def annotate(game: Game, verdicts: list[Verdict], lines: list[list[int]]) -> None:
    """Replaces any earlier review's notes in `game`."""
    for number, (verdict, line) in enumerate(zip(verdicts, lines, strict=True), 1):
        remove_review_comment(game, number)
        if verdict.mark:
            _add_comment(game, number, verdict)
        replace_review_variation(game, number, verdict, line)


def replace_review_variation(game: Game, number: int, verdict: Verdict, line: list[int]) -> None:
    """A mistake gets `line`, unless one of the user's variations starts with the same move."""
    kept = [each for each in game.variations.pop(number, []) if not _is_review_variation(each)]
    if verdict.mark and all([move.pit for move in each.moves[:1]] != line[:1] for each in kept):
        better = better_line(game, number, line)
        value = about(signed(value_before(verdict)), exact=verdict.exact)
        better.comments[len(better.moves)] = f"[review: {value}]"
        kept.append(better)
    if kept:
        game.variations[number] = kept


def _add_comment(game: Game, number: int, verdict: Verdict) -> None:
    new_mark = "" if number in game.marks else f" {verdict.mark}"
    game.marks.setdefault(number, verdict.mark)
    value = about(signed(verdict.value), exact=verdict.exact)
    text = f"[review{new_mark}: {value}, loses {verdict.loss}; {better_letter(verdict)} was better]"
    game.comments[number] = f"{game.comments[number]} {text}" if number in game.comments else text


def better_line(game: Game, number: int, line: list[int]) -> Game:
    """The first few turns of `line`, as a variation on the move of this number."""
    variation, turns = game._variation(number), 0
    for pit in line:
        turns += not variation.push(pit).replay
        if turns == _VARIATION_TURNS or variation.outcome:
            break
    return variation


def remove_review_comment(game: Game, number: int) -> None:
    """Removes a review's words on a move, and the mark if the review set it."""
    if match := _REVIEW_COMMENT.search(str(game.comments.get(number, ""))):
        if match["mark"] and game.marks.get(number) == match["mark"]:
            del game.marks[number]
        game.comments[number] = _REVIEW_COMMENT.sub("", match.string, count=1)
        if not game.comments[number]:
            del game.comments[number]


def _is_review_variation(variation: Game) -> bool:
    """Whether a review made it, and nobody has added to it since."""
    comment = variation.comments.get(len(variation.moves), "")
    notes = len(variation.comments) + len(variation.marks) + len(variation.variations)
    return notes == 1 and bool(_REVIEW_VARIATION_COMMENT.fullmatch(str(comment)))
