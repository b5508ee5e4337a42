"""The retry of a review's mistakes, in which a pupil looks for better moves. It changes no game."""

from contextlib import suppress
from dataclasses import dataclass

from awale._engine import Engine
from awale._games import Game, Move, Oware, Side
from awale._games.values import letter
from awale._games.words import about
from awale._review.analysis import judge, judge_exactly
from awale._review.annotate import better_line
from awale._review.review import Review
from awale._review.verdict import Verdict

# A review pools its moves' time for proofs, so a try may need longer than one search.
_PROOF_TIME_FACTOR = 10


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

    def check(self, engine: Engine, game: Game, seconds: float) -> str:
        """Says whether the move that was tried is good enough, and takes it back if it is not.

        `game` is the one that is shown. A move is good enough unless it is a mistake too.
        """
        pit, self.tried = self.tried, None
        move = game.pop()
        if pit == self.mistake.move.pit:
            return f"{move.letter} is the move that was played. Try another."
        if pit == self.mistake.best:
            self.tried = pit
            return f"Well done: {move.letter} is the best move."
        verdict = self._judge(engine, game, move, seconds)
        if _is_mistake(verdict):
            loss = about(verdict.loss, exact=verdict.exact)
            return f"{move.letter} is not good enough: it loses {loss}. Try again."
        self.tried = pit
        return f"Well done: {move.letter} is good enough."

    def _judge(self, engine: Engine, game: Game, move: Move, seconds: float) -> Verdict:
        """Where the review has a proof, so does the try: an estimate may miss a lost win."""
        if self.mistake.exact and not isinstance(game.rules, Oware):
            with suppress(TimeoutError):
                limit = _PROOF_TIME_FACTOR * min(seconds, 1e9)
                return judge_exactly(engine._core, game.position, move, limit)
        return judge(engine._core, game, move, seconds)[0]

    def words(self) -> str:
        """Which mistake this is, and the task or its answer."""
        move = self.mistake.move
        numbers = _mistakes(self.review, move.side)
        place = f"Mistake {numbers.index(self.number) + 1} of {len(numbers)}."
        if self.shows_answer:
            better = better_line(self.review._game, self.number, self.review._line(self.number))
            line = " ".join(each.letter for each in better.moves)
            best = letter(move.side, self.mistake.best)
            return f"{place} The answer is {best}, with the line {line}."
        task = " Find a better move." if self.tried is None else ""
        return f"{place} In the game, {move.side.name.title()} played {move.letter}.{task}"


def first_mistake(review: Review, side: Side, after: int = 0) -> Retry | None:
    """The first mistake of `side` after the move of that number."""
    return next((Retry(review, at) for at in _mistakes(review, side) if at > after), None)


def _mistakes(review: Review, side: Side) -> list[int]:
    return [at for at, each in enumerate(review, 1) if _is_mistake(each) and each.move.side == side]


def _is_mistake(verdict: Verdict) -> bool:
    """An inaccuracy is too small to be worth a retry."""
    return verdict.mark in ("?", "??")
