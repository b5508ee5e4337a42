"""A board to play and study on in a notebook. It needs the extra `notebook`."""

import os
import warnings
from typing import Any, SupportsIndex
from uuid import uuid4

from awale._agents.players import Player
from awale._board import page
from awale._board.controller import Controller
from awale._board.engine import BoardEngine
from awale._board.opening import Opener
from awale._board.opponents import menu
from awale._board.session import Session
from awale._board.shelf import Shelf
from awale._core import _check_seconds
from awale._games import Game, Position, Rules, Side
from awale._games.values import as_side
from awale._pictures.notebook import as_image
from awale._pictures.scenes import game_scene
from awale._pictures.svg import render
from awale._records import read_bytes
from awale._records.saver import games_in
from awale._support.extras import needs

with needs("awale.widget", "anywidget", "notebook"):
    import anywidget
    import traitlets

__all__ = ["Board"]

_WIDGET_TYPE = "application/vnd.jupyter.widget-view+json"


class Board(anywidget.AnyWidget):
    """A board to click on. `game` is rules, a `Position`, or a `Game` that is played in place.

    It may also be the path of a file of games, in which every change is then saved.
    `opponent` is a level from 0 to 8, or a function from a `Game` to a pit. It plays `engine_side`,
    or else North. With `engine_side` alone, the engine plays and thinks for up to `seconds` a move.
    """

    _esm = page.script("widget")
    _css = page.style()
    _view = traitlets.Dict().tag(sync=True)
    _picture_class = traitlets.Unicode().tag(sync=True)

    def __init__(
        self,
        game: Rules | Position | Game | str | os.PathLike[str],
        *,
        engine_side: SupportsIndex | None = None,
        seconds: float = 0.5,
        opponent: Player | None = None,
    ) -> None:
        if not isinstance(game, Rules | Position | Game | str | os.PathLike):
            raise TypeError(f"game must be rules, a Position, a Game or a path, not {game!r:.60}")
        side = None if engine_side is None else as_side("engine_side", engine_side)
        engine = BoardEngine()
        opponents, chosen = menu(opponent, None if side is None else self._search, engine)
        side = Side.NORTH if side is None and chosen else side
        near, seconds = Side(side == Side.SOUTH), _check_seconds(seconds)
        file = os.fspath(game) if isinstance(game, str | os.PathLike) else None
        opener = Opener(
            Shelf(file, None, warnings.warn),
            lambda each: Session(each, near, engine, seconds, opponents, chosen, side),
        )
        if isinstance(game, Rules | Position | Game):
            opener.open_game(game if isinstance(game, Game) else Game(game))
        elif games := games_in(repr(file), read_bytes(game), None):
            opener.open_file(games)
        else:
            raise ValueError(f"{file!r} holds no game")
        self._controller = Controller(opener, lambda view: self.set_trait("_view", view))
        super().__init__(_picture_class=f"awale-{uuid4().hex}")
        self.on_msg(self._receive)
        self._controller.begin()

    @property
    def game(self) -> Game:
        """The live game that is shown. A new game leaves the old one as it was, in the list."""
        return self._controller.session.game

    def close(self) -> None:
        """Closes the board, stops its analysis and frees its engine."""
        # ipywidgets also calls this for a board whose arguments were refused.
        if hasattr(self, "_controller"):
            self._controller.close()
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
        self._controller.sync_with_game()
        if (bundle := super()._repr_mimebundle_(**options)) is not None:
            session = self._controller.session
            svg = str(render(game_scene(session.shown(), session.near, session.names())))
            bundle[0].update(
                {"image/svg+xml": svg, "text/html": as_image(svg), "text/plain": repr(self)}
            )
        return bundle

    def _search(self, game: Game) -> int:
        session = self._controller.session
        return session.engine.get().search(game, seconds=session.seconds).line[0]

    def _receive(self, _widget: object, message: object, _buffers: object) -> None:
        if answer := self._controller.receive(message):
            self.send(answer)
