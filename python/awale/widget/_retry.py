"""The retry of a review's mistakes, in which a pupil looks for better moves. It changes no game."""

from dataclasses import dataclass

from awale._engine import Engine
from awale._games.classes import Game
from awale._games.values import Side, letter
from awale._games.words import about, spell_moves
from awale._review.analysis import judge
from awale._review.review import Review
from awale._review.verdict import Verdict


@dataclass
class Retry:
    """One mistake that is being tried again."""

    review: Review
    number: int  # of the move, from 1
    tried: int | None = None  # The pit that is being checked, or that was good enough.
    shows_answer: bool = False

    @property
    def mistake(self) -> Verdict:
        return self.review[self.number - 1]

    def next(self) -> "Retry | None":
        """The same player's next mistake."""
        return first_mistake(self.review, self.mistake.move.side, after=self.number)

    def shown(self) -> Game:
        """The game before the mistake, and then any move that is being tried."""
        game = self.review._game._up_to(self.number - 1)
        if self.tried is not None:
            game.push(self.tried)
        return game

    def check(self, engine: Engine, seconds: float) -> str:
        """Says whether the move that was tried is good enough, and takes it back if it is not.

        It is good enough if a review would not mark it.
        """
        game, pit, self.tried = self.shown(), self.tried, None
        move = game.pop()
        if pit == self.mistake.move.pit:
            return f"{move.letter} is the move that was played. Try another."
        if pit == self.mistake.best:
            self.tried = pit
            return f"Well done: {move.letter} is the best move."
        verdict, _ = judge(engine._core, game, move, seconds)
        if verdict.mark:
            loss = about(verdict.loss, exact=verdict.exact)
            return f"{move.letter} is not good enough: it loses {loss}. Try again."
        self.tried = pit
        return f"Well done: {move.letter} is good enough."

    def words(self) -> str:
        """Which mistake this is, and the task or its answer."""
        move = self.mistake.move
        numbers = _mistakes(self.review, move.side)
        place = f"Mistake {numbers.index(self.number) + 1} of {len(numbers)}."
        if self.shows_answer:
            line = spell_moves(self.review._better_line(self.number).moves)
            best = letter(move.side, self.mistake.best)
            return f"{place} The answer is {best}, with the line {line}."
        task = " Find a better move." if self.tried is None else ""
        return f"{place} In the game, {move.side.name.title()} played {move.letter}.{task}"


def first_mistake(review: Review, side: Side, after: int = 0) -> Retry | None:
    """The first mistake of `side` after the move of that number."""
    return next((Retry(review, at) for at in _mistakes(review, side) if at > after), None)


def _mistakes(review: Review, side: Side) -> list[int]:
    return [at for at, each in enumerate(review, 1) if each.mark and each.move.side == side]
