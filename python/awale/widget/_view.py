"""Builds the view: everything that the browser shows of a session."""

from collections.abc import Iterator
from typing import Any

from awale._games import Game, Oware, Side
from awale._games.words import about, forecast, last_turn, move_number, state_of_play
from awale._pictures.animation import animate
from awale._pictures.scenes import game_scene
from awale._pictures.svg import Scene, render
from awale._review.annotate import annotate, better_letter, remove_review_comment
from awale._review.review import Review
from awale._review.verdict import Verdict
from awale.widget._editor import EDITS, Editor
from awale.widget._moves import MoveList
from awale.widget._retry import Retry
from awale.widget._session import Session, Status
from awale.widget._study import Cursor, end_of, line_at, up_to

_EDITOR_HELP = "Click a pit to add a seed, and Shift-click to remove one. Or type the counts."
_RETRY_BUTTONS = ("answer", "next", "stop")


def view(session: Session, status: Status) -> tuple[dict[str, Any], list[Cursor]]:
    """The view, and the cursor that each index in its move list stands for."""
    game, cursor, near, names = session.game, session.cursor, session.near, session.names()
    shown, (record, error) = session.shown(), _record(session)
    # Notes that cannot be written cannot be listed or added to.
    moves = _move_list(up_to(game, end_of(game)) if error else game, session.review)
    can_play = not (status.busy or session.is_opponents_turn) and (session.is_at_end or not error)
    is_playing = session.is_at_end and game.result == "*"
    scene, verdict, retry = game_scene(shown, near, names), session.verdict, session.retry
    is_mistake = verdict is not None and bool(verdict.mark)
    if verdict and is_mistake:
        _show_better_pit(scene, verdict, near)
    elif retry and retry.shows_answer and retry.tried is None:
        _show_better_pit(scene, retry.mistake, near)
    # These buttons are hidden while they do not apply.
    applies = {
        "agree": _may_agree_to_end(session),
        "line": is_mistake,
        "retry": session.review and not retry,
    } | dict.fromkeys(_RETRY_BUTTONS, bool(retry))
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
        "line": is_mistake and not error,
        "retry": session.review,
        "choose": True,
        "flip": True,
        "resign": is_playing,
        "agree": is_playing and _may_agree_to_end(session),
        "edit": True,
        "save": not error,
        "new": True,
    }
    content = {
        "svg": str(render(scene)),
        "animation": animate(shown, near, names) if status.moved else None,
        "status": " ".join(filter(None, [*_status(session, shown, moves, status), error])),
        "error": status.is_error or bool(error),
        "busy": bool(status.busy),
        "row": shown.turn ^ near,
        "pits": shown.legal_moves() if can_play else [],
        "hint": session.hinted and session.hinted.pits[shown.position],
        "analysing": session.is_analysing,
        "editor": None,
        "actions": [action for action, allowed in actions.items() if allowed and not status.busy],
        "hidden": [action for action, is_shown in applies.items() if not is_shown],
        "retrying": bool(retry),
        "words": moves.words,
        "index": moves.cursors.index(cursor),
        "graph": session.review._graph() if session.review else "",
        "opponents": [opponent.name for opponent in session.opponents],
        "chosen": session.chosen,
        "record": record,
        "names": [str(game.tags.get(side.name.title(), "")) for side in Side],
        "comment": _comment(session, shown, moves),
    }
    if retry:
        content |= _retrying(retry, shown, status)
    if session.editor:
        content |= _editing(session.editor, near)
    return content, moves.cursors


def _move_list(game: Game, review: Review | None) -> MoveList:
    """A review's marks take the place of any that an earlier review left in the record."""
    marks = {number: each.mark for number, each in enumerate(review or [], 1)}
    if marks:
        game = game.copy()
    for number in marks:
        remove_review_comment(game, number)
    return MoveList(game, marks)


def _may_agree_to_end(session: Session) -> bool:
    return isinstance(session.game.rules, Oware) and session.opponent_side is None


def _show_better_pit(scene: Scene, mistake: Verdict, near: Side) -> None:
    scene.best = (mistake.move.side ^ near, mistake.best)
    scene.values = {scene.best: "better"}


def _comment(session: Session, shown: Game, moves: MoveList) -> dict[str, str]:
    """What the comment's box shows. The browser sends its `place` back with each edit."""
    cursor, label = session.cursor, "Comment before the first move"
    if cursor.ply:
        number, move = moves.numbers[moves.cursors.index(cursor)], shown.moves[cursor.ply - 1]
        label = f"Comment on {move_number(number, move.side)} {move.letter}"
    text = str(line_at(session.game, cursor).comments.get(cursor.ply, ""))
    return {"place": str(cursor), "label": label, "text": text}


def _retrying(retry: Retry, shown: Game, status: Status) -> dict[str, Any]:
    """The parts of the view that a retry takes over."""
    return {
        "status": " ".join(filter(None, [retry.words(), status.message, status.busy])),
        "error": False,
        "pits": shown.legal_moves() if retry.tried is None else [],
        "actions": [] if status.busy else list(_RETRY_BUTTONS),
    }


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
    """The record to save, with the opponent's name and any review, and an error. One is empty."""
    game = session.game.copy()
    for side, name in session.players.items():
        game.tags.setdefault(side.name.title(), name)
    try:
        record = game.ogn()
    except (TypeError, ValueError) as error:
        return "", f"The record cannot be written: {error}."
    # Only notes that can be written can be added to, so the review goes in after that check.
    if review := session.review:
        annotate(game, review._verdicts, review._lines)
        record = game.ogn()
    return record, ""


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
    if verdict := session.verdict:
        if verdict.mark:
            loss = about(verdict.loss, exact=verdict.exact)
            yield f"That loses {loss}; {better_letter(verdict)} was better."
        if not (shown.outcome or session.hinted):
            yield forecast(
                Side.SOUTH, verdict.value, (verdict.value,) * 2 if verdict.exact else None
            )
    if session.hinted:
        yield session.hinted.words_at(shown.position)
    score = session.own_rows_score()
    if session.is_at_end and not shown.outcome and session.game.tags.get("Result") == score:
        yield f"Each player takes their own row, for a score of {score}."
    yield status.message
    yield status.busy or f"{state_of_play(shown)}."
