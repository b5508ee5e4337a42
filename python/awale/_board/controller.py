"""A board's state, and what each message from a browser does to it.

Python decides everything and sends a finished view. The browser only shows it, and sends back what
was clicked with the view's revision, so a click on anything but the latest view is ignored. While
an analysis deepens, the browser also asks for its latest values now and then.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from awale._board import study
from awale._board.analysis import LiveAnalysis
from awale._board.editor import EDITS
from awale._board.messages import Message, parse
from awale._board.opening import Opener
from awale._board.session import GameChangedError, Session, Status
from awale._board.study import Cursor, end_of
from awale._board.view import view
from awale._games import Side

Json = dict[str, Any]
# Typing leaves the revision as it is, so that a click just after it counts.
_TYPING = ("name", "comment")
# These mean the same in any view. The others need the latest, unless a position is being set up.
_FOR_ANY_VIEW = (*_TYPING, "save", "new", "paste", "upload", "pick")


class Controller:
    """Applies messages to the games of an `opener`, and gives each new view to `publish`."""

    def __init__(self, opener: Opener, publish: Callable[[Json], None]) -> None:
        self._opener, self.shelf, self._publish = opener, opener.shelf, publish
        self.view: Json = {"revision": 0}
        self._is_analysing = False
        self._analysis: LiveAnalysis | None = None

    @property
    def session(self) -> Session:
        return self.shelf.current.session

    def begin(self) -> None:
        """Shows the first view. The opponent never moves unasked in a game that is only opened."""
        self._run(
            iter([Status()]) if self.shelf.current.is_record else self.session.play_opponent()
        )

    def close(self) -> None:
        self._analyse(None)
        self.session.engine.free()

    def sync_with_game(self) -> None:
        """Shows a cell's changes to the game. The opponent waits, or it would undo a `pop`."""
        if self.session.snapshot() != self._shown_snapshot:
            self.session.catch_up()
            self._show(Status())

    def receive(self, data: object, *, only_typing: bool = False) -> Json | None:
        """Does what a message asks, and returns any answer that is for its sender alone."""
        try:
            message = parse(data)
        except ValueError as error:
            return {"error": f"Refused: {error}."}
        action, session = message.action, self.session
        if only_typing and action not in _TYPING:
            return None
        if action == "watch":
            return self._watch()
        self.sync_with_game()
        if action not in (steps := self._actions(message)):
            return {"error": f"Refused: there is no action {action!r:.40}."}
        is_current = message.revision == self.view["revision"] or session.editor is not None
        is_offered = action in self.view["actions"] and (is_current or action in _FOR_ANY_VIEW)
        if is_offered and (step := steps[action]):
            session.warned = session.warned if action == session.warned else ""
            self._run(step(), is_new_revision=action not in _TYPING)
        return None

    def _actions(self, message: Message) -> dict[str, Callable[[], Iterator[Status]] | None]:
        """What each action would do, or None if the message names nothing that the view has."""
        session, opener, index = self.session, self._opener, message.index
        review, retry = session.review, session.retry
        play = partial(session.try_move, retry) if retry else session.play

        def among(count: int, step: Callable[[], Iterator[Status]]) -> Any:
            return step if index in range(count) else None

        return dict.fromkeys(EDITS, partial(session.edit, message)) | {
            "play": partial(play, index) if index in self.view["pits"] else None,
            "follow": partial(session.follow, message.text),
            "jump": among(len(self._cursors), lambda: session.jump(self._cursors[index])),
            "first": lambda: session.jump(Cursor((), 0)),
            "back": lambda: session.jump(session.cursor.back()),
            "forward": lambda: session.jump(session.cursor.forward()),
            "last": lambda: session.jump(end_of(session.game)),
            "name": among(len(Side), lambda: session.set_name(Side(index), message.text)),
            "comment": partial(self._comment, message),
            "mark": partial(session.mark, message.text),
            "promote": session.promote,
            "delete": session.delete_variation,
            "undo": session.undo,
            "hint": session.hint,
            "analyse": self._switch_analysis,
            "choose": among(len(session.opponents), partial(session.choose, index)),
            "go": session.play_opponent,
            "flip": session.flip,
            "resign": session.resign,
            "agree": session.agree,
            "review": session.run_review,
            "line": (review and partial(session.show_better_line, review)) or None,
            "retry": (review and partial(session.start_retry, review)) or None,
            "answer": retry and partial(session.show_answer, retry),
            "next": retry and partial(session.next_mistake, retry),
            "stop": partial(session.go_to_retry, None),
            "edit": session.open_editor,
            "cancel": session.cancel_editing,
            "done": opener.finish_editing,
            "new": partial(opener.new, message),
            "here": partial(opener.play_from_here, message),
            "paste": partial(opener.paste, message.text),
            "upload": partial(opener.upload, message.text),
            "pick": among(len(self.view["games"]), partial(opener.pick, index)),
            "save": self._note_download,
        }

    def _place(self, cursor: Cursor) -> str:
        return f"{self.shelf.index} {cursor}"

    def _comment(self, message: Message) -> Iterator[Status]:
        """The comment goes where it was typed, even if play has gone on since."""
        cursors = {self._place(cursor): cursor for cursor in self._cursors}
        if message.place not in cursors:
            raise ValueError("the comment is not kept, since its move has left the board")
        study.set_comment(self.session.game, cursors[message.place], message.text)
        yield Status()

    def _note_download(self) -> Iterator[Status]:
        self.shelf.current.kept = self.session.game.ogn()
        yield Status()

    def _switch_analysis(self) -> Iterator[Status]:
        self._is_analysing = not self._is_analysing
        if not self._is_analysing:
            self.session.engine.free()
        yield Status()

    def _watch(self) -> Json | None:
        if self._analysis is None:
            return None
        self._analysis.watch()
        latest = self._analysis.view(self.session.near)
        return {"analysis": latest, "revision": self.view["revision"]}

    def _analyse(self, session: Session | None) -> None:
        """Makes this the session whose position is being analysed."""
        game = session and session.shown()
        if self._analysis and not (game and self._analysis.is_of(game)):
            self._analysis.stop()
            self._analysis = None
        if game and not (self._analysis or game.outcome):
            self._analysis = LiveAnalysis(game, self.session.engine)

    def _run(self, work: Iterator[Status], *, is_new_revision: bool = True) -> None:
        """Shows each view as it comes. An interrupt leaves the board ready for the next click."""
        try:
            for status in work:
                self._show(status, is_new_revision=is_new_revision)
        except GameChangedError:
            self._show(Status())
        except Exception as error:
            words = str(error).rstrip(".")
            self._show(Status(message=f"{words[:1].upper()}{words[1:]}.", is_error=True))
        except BaseException:
            self.sync_with_game()
            self._show(Status())
            raise

    def _show(self, status: Status, *, is_new_revision: bool = True) -> None:
        """Saves first, so that what a player sees is in the file."""
        session, shelf = self.session, self.shelf
        try:
            shelf.save()
        except (TypeError, ValueError, OSError) as error:
            status = Status(message=f"The game is not saved: {error}.", is_error=True)
        # It is taken early, so that a cell's change while the view is made is noticed later.
        snapshot = session.snapshot()
        session.forget_stale_advice()
        shown, self._cursors = view(session, status, is_analysing=self._is_analysing)
        # While the board is busy, the opponent or the review has the processor to itself.
        is_wanted = self._is_analysing and not (status.busy or session.editor or session.retry)
        self._analyse(session if is_wanted else None)
        self._shown_snapshot = snapshot
        self.view = shown | {
            "analysis": self._analysis and self._analysis.view(session.near),
            "place": self._place(session.cursor),
            "games": shelf.titles(),
            "game": shelf.index,
            "file": shelf.where(),
            "menu": self._opener.menu(),
            "revision": self.view["revision"] + is_new_revision,
        }
        self._publish(self.view)
