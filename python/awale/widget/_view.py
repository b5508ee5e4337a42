"""Builds the view: everything that the browser shows of a session."""

from collections.abc import Iterator
from typing import Any

from awale._core import Oware
from awale._games.classes import Game
from awale._games.values import Side
from awale._games.words import forecast, last_turn, standing
from awale._pictures.animation import animate
from awale._pictures.scenes import game_scene
from awale._pictures.svg import render
from awale._review.annotate import better_letter
from awale.widget._editor import EDITS, Editor
from awale.widget._moves import MoveList
from awale.widget._session import Session, Status
from awale.widget._study import Cursor, end_of, line_at, up_to

_EDITOR_HELP = "Click a pit to add a seed, and Shift-click to remove one. Or type the counts."


def view(session: Session, status: Status) -> tuple[dict[str, Any], list[Cursor]]:
    """The view, and the cursor that each index in its move list stands for."""
    game, cursor, near, names = session.game, session.cursor, session.near, session.names()
    shown, (record, error) = session.shown(), _record(session)
    # Notes that cannot be written cannot be listed or added to.
    listed = up_to(game, end_of(game)) if error else game
    moves = MoveList(listed, {at: each.mark for at, each in enumerate(session.review or [], 1)})
    can_play = not (status.busy or session.is_opponents_turn) and (session.is_at_end or not error)
    is_playing = session.is_at_end and game.result == "*"
    actions = {
        "first": cursor.ply,
        "back": cursor.ply,
        "forward": cursor.ply < len(line_at(game, cursor).moves),
        "last": not session.is_at_end,
        "jump": True,
        "undo": session.can_undo(),
        "hint": not (shown.outcome or session.is_opponents_turn),
        "go": session.is_opponents_turn,
        "analyse": True,
        "review": game.moves,
        "choose": True,
        "flip": True,
        "resign": is_playing,
        "agree": is_playing and _may_agree_to_end(session),
        "edit": True,
        "save": not error,
        "new": True,
    }
    content = {
        "svg": str(render(game_scene(shown, near, names))),
        "animation": animate(shown, near, names) if status.moved else None,
        "status": " ".join(filter(None, [*_status(session, shown, moves, status), error])),
        "error": status.is_error or bool(error),
        "busy": bool(status.busy),
        "row": shown.position.turn ^ near,
        "pits": shown.legal_moves() if can_play else [],
        "hint": session.hinted and session.hinted.pits[shown.position],
        "analysing": session.is_analysing,
        "editor": None,
        "actions": [action for action, allowed in actions.items() if allowed and not status.busy],
        "hidden": [] if _may_agree_to_end(session) else ["agree"],
        "words": moves.words,
        "index": moves.cursors.index(cursor),
        "graph": session.review._graph() if session.review else "",
        "opponents": [opponent.name for opponent in session.opponents],
        "chosen": session.chosen,
        "record": record,
    }
    if session.editor:
        content |= _editing(session.editor, near)
    return content, moves.cursors


def _may_agree_to_end(session: Session) -> bool:
    return isinstance(session.game.start.rules, Oware) and session.opponent_side is None


def _editing(editor: Editor, near: Side) -> dict[str, Any]:
    """The parts of the view that the editor takes over."""
    shown = editor.view(near)
    svg, problem = shown.pop("svg"), shown.pop("problem")
    return {
        "svg": svg,
        "status": problem or _EDITOR_HELP,
        "error": bool(problem),
        "pits": [],
        "hint": None,
        "editor": shown,
        "actions": [*EDITS, "cancel", *([] if problem else ["done"])],
    }


def _record(session: Session) -> tuple[str, str]:
    """The record to save, with the opponent's name in it, and an error. One of them is empty."""
    game = session.game.copy()
    for side, name in session.players.items():
        game.tags.setdefault(side.name.title(), name)
    try:
        return game.ogn(), ""
    except (TypeError, ValueError) as error:
        return "", f"The record cannot be written: {error}."


def _status(session: Session, shown: Game, moves: MoveList, status: Status) -> Iterator[str]:
    """The status line: where the cursor is, the last turn with its replays, and what comes next."""
    path, ply = session.cursor
    if not session.is_at_end:
        number = moves.numbers[moves.cursors.index(session.cursor)]
        if path:
            yield f"Variation, move {number}."
        elif ply:
            yield f"Move {number} of {moves.numbers[len(session.game.moves)]}."
        else:
            yield "Start of the game."
    yield last_turn(shown)
    if session.review and ply and not path:
        verdict = session.review[ply - 1]
        if verdict.mark:
            yield f"That loses {verdict.loss}; {better_letter(verdict)} was better."
        if not (shown.outcome or session.hinted):
            yield forecast(Side.SOUTH, verdict.value, exact=verdict.exact)
    if session.hinted:
        yield session.hinted.words_at(shown.position)
    score = session.own_rows_score()
    if session.is_at_end and not shown.outcome and session.game.tags.get("Result") == score:
        yield f"Each player takes their own row, for a score of {score}."
    yield status.message
    yield status.busy or f"{standing(shown)}."
