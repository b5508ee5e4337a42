"""A board to play and study on in a notebook. It needs the extra `notebook`.

The kernel decides everything and sends a finished view. The browser only shows it, and sends back
what was clicked with the view's revision, so a click on anything but the latest view is ignored.
While an analysis deepens, the browser also asks for its latest values now and then.
"""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, SupportsIndex
from uuid import uuid4

from awale._agents.players import Player
from awale._core import _check_seconds
from awale._games import Game, Position, Rules, Side
from awale._games.values import as_side
from awale._pictures.notebook import as_image
from awale._support.extras import needs
from awale.widget._analysis import LiveAnalysis
from awale.widget._editor import EDITS
from awale.widget._engine import BoardEngine
from awale.widget._opponents import menu
from awale.widget._session import GameChangedError, Session, Status
from awale.widget._study import Cursor, end_of, set_comment
from awale.widget._view import view

with needs("awale.widget", "anywidget", "notebook"):
    import anywidget
    import traitlets

__all__ = ["Board"]

_WIDGET_TYPE = "application/vnd.jupyter.widget-view+json"


def _source(*names: str) -> str:
    return "\n".join(Path(__file__).with_name(name).read_text("utf-8") for name in names)


class Board(anywidget.AnyWidget):
    """A board to click on. `game` is rules, a `Position`, or a `Game` that is played in place.

    `opponent` is a level from 0 to 8, or a function from a `Game` to a pit. It plays `engine_side`,
    or else North. With `engine_side` alone, the engine plays and thinks for up to `seconds` a move.
    """

    _esm = _source("parts.js", "animation.js", "analysis.js", "editor.js", "notes.js", "board.js")
    _css = _source("board.css")
    _view = traitlets.Dict().tag(sync=True)
    _picture_class = traitlets.Unicode().tag(sync=True)
    _analysis: LiveAnalysis | None = None

    def __init__(
        self,
        game: Rules | Position | Game,
        *,
        engine_side: SupportsIndex | None = None,
        seconds: float = 0.5,
        opponent: Player | None = None,
    ) -> None:
        if not isinstance(game, Rules | Position | Game):
            raise TypeError(f"game must be rules, a Position or a Game, not {game!r:.60}")
        game = game if isinstance(game, Game) else Game(game)
        side = None if engine_side is None else as_side("engine_side", engine_side)
        engine = BoardEngine()
        opponents, chosen = menu(opponent, None if side is None else self._search, engine)
        side = Side.NORTH if side is None and chosen else side
        near, seconds = Side(side == Side.SOUTH), _check_seconds(seconds)
        self._session = Session(game, end_of(game), near, engine, seconds, opponents, chosen, side)
        super().__init__(_picture_class=f"awale-{uuid4().hex}")
        self.on_msg(self._receive)
        self._run(self._session.begin())

    @property
    def game(self) -> Game:
        """The live game. "New game" and "Set up" replace it, and leave the old one as it was."""
        return self._session.game

    def close(self) -> None:
        """Closes the board, stops its analysis and frees its engine."""
        # ipywidgets also calls this for a board whose arguments were refused.
        if hasattr(self, "_session"):
            self._analyse(None)
            self._session.engine.free()
        super().close()

    def __repr__(self) -> str:
        return str(self.game)

    def _ipython_display_(self, **_options: object) -> None:
        """Shows the picture and the widget as two outputs. The live widget hides the picture.

        In a single output, JupyterLab would choose the widget even when its kernel has gone. And
        ipywidgets 7 has this method too, which would leave out the picture.
        """
        from IPython.display import publish_display_data

        if (bundle := self._repr_mimebundle_()) is None:
            print(self)
            return
        picture, metadata = bundle
        widget = {_WIDGET_TYPE: picture.pop(_WIDGET_TYPE), "text/plain": ""}
        content = f"{picture['text/html']}<p>Run this cell to play on the board.</p>"
        picture["text/html"] = f'<div class="{self._picture_class}">{content}</div>'
        publish_display_data(picture)
        publish_display_data(widget, metadata)

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """Adds a static picture, for a notebook that is read without its kernel."""
        self._sync_with_game()
        if (bundle := super()._repr_mimebundle_(**options)) is not None:
            svg = self._view["svg"]
            bundle[0].update(
                {"image/svg+xml": svg, "text/html": as_image(svg), "text/plain": repr(self)}
            )
        return bundle

    def _search(self, game: Game) -> int:
        return self._session.engine.get().search(game, seconds=self._session.seconds).line[0]

    def _sync_with_game(self) -> None:
        """Shows a cell's changes to the game. The opponent waits, or it would undo a `pop`."""
        if self._session.snapshot() != self._shown_snapshot:
            self._session.catch_up()
            self._show(Status())

    def _receive(self, _widget: object, message: object, _buffers: object) -> None:
        if not isinstance(message, dict) or type(message.get("revision")) is not int:
            return
        action, text, editor = message.get("action"), message.get("text"), self._session.editor
        if action == "watch":
            self._send_analysis()
            return
        self._sync_with_game()
        number = message.get("pit" if action == "play" else "index")
        number = number if type(number) is int else -1
        # The editor's controls mean the same in each of its views, and typing outruns the kernel.
        is_current = editor is not None or message["revision"] == self._view["revision"]
        if action in ("name", "comment") and isinstance(text, str):
            self._edit_note(action, number, message.get("place"), text)
        elif editor and action in EDITS:
            editor.edit(action, number, text if isinstance(text, str) else "")
            self._show(Status())
        elif is_current and isinstance(action, str):
            self._session.undo_warned &= action == "undo"
            self._run(self._act(action, number))

    def _edit_note(self, action: str, side: int, place: object, text: str) -> None:
        """Takes text from any view. The revision stays, so a click just after typing counts.

        `place` names the cursor of a comment, as that view gave it to the browser.
        """
        cursor = next((each for each in self._cursors if str(each) == place), None)
        if action == "name" and side in tuple(Side):
            self._session.set_name(Side(side), text)
        elif action == "comment" and cursor is not None:
            set_comment(self.game, cursor, text)
        else:
            return
        self._session.undo_warned = False
        self._show(Status(), is_new_revision=False)

    def _send_analysis(self) -> None:
        if self._analysis is not None:
            self._analysis.watch()
            latest = self._analysis.view(self._session.near)
            self.send({"analysis": latest, "revision": self._view["revision"]})

    def _analyse(self, game: Game | None) -> None:
        """Makes this the game whose last position is being analysed."""
        if self._analysis and not (game and self._analysis.is_of(game)):
            self._analysis.stop()
            self._analysis = None
        if game and not (self._analysis or game.outcome):
            self._analysis = LiveAnalysis(game, self._session.engine)

    def _act(self, action: str, number: int) -> Iterator[Status]:
        """The steps of an action, or none if the current view does not offer it."""
        session = self._session
        review, retry = session.review, session.retry
        if action == "play" and number in self._view["pits"]:
            return session.try_move(retry, number) if retry else session.play(number)
        if action not in self._view["actions"]:
            return iter(())
        if action == "jump" and number in range(len(self._cursors)):
            return session.jump(self._cursors[number])
        if action == "choose" and number in range(len(session.opponents)):
            return session.choose(number)
        simple: dict[str, Callable[[], Iterator[Status]]] = {
            "first": lambda: session.jump(Cursor((), 0)),
            "back": lambda: session.jump(session.cursor.back()),
            "forward": lambda: session.jump(session.cursor.forward()),
            "last": lambda: session.jump(end_of(self.game)),
            "undo": session.undo,
            "hint": session.hint,
            "analyse": session.switch_analysis,
            "go": session.play_opponent,
            "review": session.run_review,
            "flip": session.flip,
            "resign": session.resign,
            "agree": session.agree,
            "new": session.new,
            "edit": session.open_editor,
            "done": session.finish_editing,
            "cancel": session.cancel_editing,
        }
        if review:
            simple["line"] = lambda: session.show_better_line(review)
            simple["retry"] = lambda: session.start_retry(review)
        if retry:
            simple["answer"] = lambda: session.show_answer(retry)
            simple["next"] = lambda: session.go_to_retry(retry.next(), "That was the last mistake.")
            simple["stop"] = lambda: session.go_to_retry(None)
        return simple[action]() if action in simple else iter(())

    def _run(self, work: Iterator[Status]) -> None:
        """Shows each view as it comes. An interrupt leaves the board ready for the next click."""
        try:
            for status in work:
                self._show(status)
        except GameChangedError:
            self._show(Status())
        except BaseException:
            self._sync_with_game()
            self._show(Status())
            raise

    def _show(self, status: Status, *, is_new_revision: bool = True) -> None:
        session = self._session
        # It is taken first, so that a cell's change while the view is made is noticed later.
        snapshot = session.snapshot()
        session.forget_stale_advice()
        shown, self._cursors = view(session, status)
        # While the board is busy, the opponent or the review has the processor to itself.
        is_wanted = session.is_analysing and not (status.busy or session.editor or session.retry)
        self._analyse(session.shown() if is_wanted else None)
        shown["analysis"] = self._analysis and self._analysis.view(session.near)
        self._shown_snapshot = snapshot
        self._view = shown | {"revision": self._view.get("revision", 0) + is_new_revision}
