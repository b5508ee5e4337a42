"""One game on a board, and what each of its controls does, independent of the browser."""

from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from functools import partial
from typing import SupportsIndex, TypeVar

from awale._board import study
from awale._board.editor import Editor
from awale._board.engine import BoardEngine
from awale._board.messages import Message
from awale._board.opponents import Opponent
from awale._board.retry import Retry, first_mistake
from awale._board.study import Cursor, end_of
from awale._engine.advice import Hint, hint
from awale._games import Game, Side
from awale._games.words import player
from awale._review.annotate import replace_review_variation
from awale._review.review import Review
from awale._review.verdict import Verdict

_REVIEW_SECONDS = 0.1
_START = Cursor((), 0)
_Result = TypeVar("_Result")


class GameChangedError(Exception):
    """A notebook cell changed the game during an action, whose result is then of no use."""


@dataclass(frozen=True)
class Status:
    """The messages and highlights that go with one view of a session."""

    busy: str = ""
    message: str = ""
    is_error: bool = False
    moved: bool = False  # The position has just been reached by its last move.


@dataclass
class Session:
    """One game on a board. Each action is a generator, with a `Status` for each view to show."""

    game: Game
    near: Side  # The side at the bottom of the picture.
    engine: BoardEngine
    seconds: float
    opponents: list[Opponent]
    chosen: int
    opponent_side: Side | None
    cursor: Cursor = _START
    review: Review | None = None
    retry: Retry | None = None
    hinted: Hint | None = None  # It stays for as long as its turn is being played.
    editor: Editor | None = None
    warned: str = ""  # If this action comes next, it need not ask for confirmation.

    def of(self, game: Game, near: Side, chosen: int, side: Side | None) -> "Session":
        """The session of another game on the same board."""
        return Session(game, near, self.engine, self.seconds, self.opponents, chosen, side)

    @property
    def player(self) -> Side:
        """Whoever plays against the opponent, or else the near side."""
        return self.near if self.opponent_side is None else self.opponent_side.other

    @property
    def is_at_end(self) -> bool:
        return self.cursor == end_of(self.game)

    @property
    def is_opponents_turn(self) -> bool:
        """Whether the opponent is to move in the position shown."""
        return self._can_extend and not self.game.outcome and self.game.turn == self.opponent_side

    @property
    def _can_extend(self) -> bool:
        """Whether a move would be the game's own. After a result it would erase that."""
        return self.is_at_end and not self.is_decided

    @property
    def is_decided(self) -> bool:
        """Whether a tag, such as that of a resignation, has ended the game."""
        return "*" not in (self.game.tags.get("Result", "*"), self.game.result)

    @property
    def verdict(self) -> Verdict | None:
        """The review's verdict on the move that led to the position shown."""
        path, ply = self.cursor
        return self.review[ply - 1] if self.review and ply and not (path or self.retry) else None

    def shown(self) -> Game:
        """A new game that ends at the position shown."""
        return self.retry.shown() if self.retry else study.up_to(self.game, self.cursor)

    def names(self) -> list[str]:
        """South's name and North's."""
        return [player(side, self.game.tags) for side in Side]

    def person(self, side: Side) -> str:
        """A side's name, unless it is one that an opponent gave it."""
        name = str(self.game.tags.get(side.name.title(), ""))
        return "" if any(name == each.name for each in self.opponents) else name

    def snapshot(self) -> object:
        """Everything in the game that a notebook cell may change, to detect such a change."""
        try:
            return self.game.ogn()
        except (TypeError, ValueError) as error:
            return self.game.moves, dict(self.game.tags), str(error)

    def resume(self) -> bool:
        """Gives a record's side that has an opponent's name back to that opponent, if any."""
        names = [each.name for each in self.opponents]
        tags = [self.game.tags.get(side.name.title(), "") for side in Side]
        if len(sides := [side for side in Side if tags[side] in names[1:]]) == 1:
            self.opponent_side, self.near = sides[0], sides[0].other
            self.chosen = self.chosen or names.index(tags[sides[0]])
        return len(sides) == 1

    def catch_up(self) -> None:
        """Goes to the end of a game that is new here, or that a cell has changed."""
        self.cursor, self.retry, self.hinted = end_of(self.game), None, None

    def _think(
        self, busy: Status, copy_game: Callable[[], Game], work: Callable[[Game], _Result]
    ) -> Generator[Status, None, _Result]:
        """Shows `busy`, and returns the result of slow `work` on a copy of the game.

        Some kernels run cells meanwhile. If one changes the moves or the result of the live game,
        this raises `GameChangedError`.
        """
        snapshot, play = self.snapshot(), (self.game.moves, self.game.result)
        game = copy_game()

        def check_game() -> None:
            if self.snapshot() != snapshot:
                self.catch_up()
            if (self.game.moves, self.game.result) != play:
                raise GameChangedError

        yield busy
        try:
            result = work(game)
        except Exception:
            check_game()
            raise
        check_game()
        return result

    def play(self, pit: int) -> Iterator[Status]:
        if self._can_extend:
            self._push(pit)
        else:
            self.cursor = study.follow(self.game, self.cursor, [pit])
        yield from self.play_opponent(moved=True)

    def follow(self, letters: str) -> Iterator[Status]:
        """Goes along a line as a variation. A game with no move to vary takes it as its own."""
        trial = self.shown()
        pits = [trial.push(letter).pit for letter in letters.split()]
        if self._can_extend and not self.game.moves:
            for pit in pits:
                self._push(pit)
        elif pits:
            self.cursor = study.follow(self.game, self.cursor, pits)
        yield Status(moved=len(pits) == 1)

    def play_opponent(self, *, moved: bool = False) -> Iterator[Status]:
        """Plays the opponent's moves, for as long as it is to move."""
        name, choose = self.opponents[self.chosen]
        while choose and self.is_opponents_turn:
            busy = Status(busy=f"{self.game.turn.name.title()} is thinking…", moved=moved)
            try:
                self._push((yield from self._think(busy, self.game.copy, choose)))
            except GameChangedError:
                raise
            except Exception as error:
                yield Status(
                    message=f"No move from {name}. {type(error).__name__}: {error!s:.300}.",
                    is_error=True,
                )
                return
            side, moved = self.game.moves[-1].side, True
            self.game.tags[side.name.title()] = self.person(side) or name
        yield Status(moved=moved)

    def _push(self, pit: SupportsIndex | str) -> None:
        self.game.push(pit)
        self.cursor = end_of(self.game)

    def jump(self, cursor: Cursor) -> Iterator[Status]:
        moved, self.cursor = cursor.ply > 0 and cursor.back() == self.cursor, cursor
        yield Status(moved=moved)

    def can_undo(self) -> bool:
        return (self.is_at_end and self.is_decided) or bool(self._to_undo())

    def _to_undo(self) -> range:
        return study.to_undo(self.game, self.cursor, self.opponent_side)

    def undo(self) -> Iterator[Status]:
        """Takes back a result, or else the player's last move. It asks before it drops a note."""
        is_result = self.is_at_end and self.is_decided and not self.game.outcome
        numbers = self._to_undo()
        drops = is_result or study.has_notes(self.game, self.cursor, numbers)
        if self._must_ask("undo", drops):
            what = "the result" if is_result else "the notes there"
            yield Status(message=f"Undo would drop {what}. Press it again to do so.")
            return
        if self.is_at_end:
            self.game.tags.pop("Result", None)
        if numbers and not is_result:
            self.cursor = study.undo(self.game, self.cursor, numbers)
        yield Status()

    def _must_ask(self, action: str, is_destructive: bool) -> bool:
        self.warned = action if is_destructive and self.warned != action else ""
        return bool(self.warned)

    def promote(self) -> Iterator[Status]:
        self.cursor = study.promote(self.game, self.cursor)
        yield Status()

    def delete_variation(self) -> Iterator[Status]:
        numbers = range(1, len(study.line_at(self.game, self.cursor).moves) + 1)
        if self._must_ask("delete", study.has_notes(self.game, self.cursor, numbers)):
            yield Status(message="That would drop the notes in it. Press it again to do so.")
        else:
            self.cursor = study.undo(self.game, self.cursor, numbers)
            yield Status()

    def mark(self, mark: str) -> Iterator[Status]:
        study.toggle_mark(self.game, self.cursor, mark)
        yield Status()

    def hint(self) -> Iterator[Status]:
        work = partial(hint, self.engine.get(), seconds=self.seconds)
        self.hinted = yield from self._think(Status(busy="Looking for a hint…"), self.shown, work)
        yield Status()

    def run_review(self) -> Iterator[Status]:
        seconds = min(self.seconds, _REVIEW_SECONDS)
        busy = Status(busy=f"Reviewing, for up to {max(seconds * len(self.game.moves), 1):.0f} s…")
        work = partial(self.engine.get().review, seconds=seconds)
        self.review = yield from self._think(busy, self.game.copy, work)
        yield Status(message=f"The review found {self.review._marks()}.")

    def show_better_line(self, review: Review) -> Iterator[Status]:
        """Gives the mistake shown the variation that Save would, and goes to its first move."""
        number, verdict = self.cursor.ply, review[self.cursor.ply - 1]
        replace_review_variation(self.game, number, verdict, review._line(number))
        self.cursor = study.play(self.game, self.cursor.back(), verdict.best)
        yield Status(message="Step forward to follow the line.", moved=True)

    def start_retry(self, review: Review) -> Iterator[Status]:
        if first := first_mistake(review, self.player):
            yield from self.go_to_retry(first)
        else:
            advice = " Flip the board to retry the other side's." * (self.opponent_side is None)
            yield Status(message=f"{self.player.name.title()} made no mistakes.{advice}")

    def go_to_retry(self, retry: Retry | None, message: str = "") -> Iterator[Status]:
        """With None, the board returns to the game at the position of the latest mistake."""
        self.retry, self.hinted = retry, None
        if retry:
            self.cursor = Cursor((), retry.number - 1)
        yield Status(message="" if retry else message)

    def next_mistake(self, retry: Retry) -> Iterator[Status]:
        yield from self.go_to_retry(retry.next(), "That was the last mistake.")

    def try_move(self, retry: Retry, pit: int) -> Iterator[Status]:
        retry.tried = pit
        busy = Status(busy="Checking your move…", moved=True)
        work = partial(retry.check, self.engine.get(), seconds=self.seconds)
        yield Status(message=(yield from self._think(busy, retry.shown, work)))

    def show_answer(self, retry: Retry) -> Iterator[Status]:
        retry.tried, retry.shows_answer = None, True
        yield Status()

    def set_name(self, side: Side, name: str) -> Iterator[Status]:
        """A blank name removes the tag."""
        if name.strip():
            self.game.tags[side.name.title()] = " ".join(name.split())
        else:
            self.game.tags.pop(side.name.title(), None)
        yield Status()

    def forget_stale_advice(self) -> None:
        """Drops the review if the game's moves have changed, and the hint if its turn was left."""
        if self.hinted and self.shown().position not in self.hinted.pits:
            self.hinted = None
        if self.review and self.game.moves != [verdict.move for verdict in self.review]:
            self.review = self.retry = None

    def flip(self) -> Iterator[Status]:
        self.near = self.near.other
        yield Status()

    def choose(self, entry: int) -> Iterator[Status]:
        """Selects an opponent. If there was none before, it takes the side at the top.

        It does not move unasked for a side that has a person's name.
        """
        self.chosen = entry
        if self.opponents[entry].choose is None:
            self.opponent_side = None
        elif self.opponent_side is None:
            self.opponent_side = self.near.other
        yield from [Status()] if self.person(self.game.turn) else self.play_opponent()

    def resign(self) -> Iterator[Status]:
        loser = self.game.turn if self.opponent_side is None else self.opponent_side.other
        self.game.tags["Result"] = "0-1" if loser == Side.SOUTH else "1-0"
        self.warned = "undo"  # Undo may take it back at once.
        yield Status(message=f"{loser.name.title()} resigned.")

    def agree(self) -> Iterator[Status]:
        """Two players of Oware stop, and each takes the seeds in their own row."""
        self.game.tags["Result"] = self.own_rows_score()
        self.warned = "undo"  # Undo may take it back at once.
        yield Status()

    def own_rows_score(self) -> str:
        """The score if each side took the seeds in its own row, as in "25-23"."""
        return f"{sum(self.game.position.south)}-{sum(self.game.position.north)}"

    def open_editor(self) -> Iterator[Status]:
        self.editor = Editor(self.shown().position)
        yield Status()

    def edit(self, message: Message) -> Iterator[Status]:
        if self.editor:
            self.editor.edit(message.action, message.index, message.text)
        yield Status()

    def cancel_editing(self) -> Iterator[Status]:
        self.editor = None
        yield Status()
