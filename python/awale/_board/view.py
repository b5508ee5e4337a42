"""Builds the view: everything that the browser shows of a session."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from awale._board.editor import EDITS, Editor
from awale._board.moves import MoveList
from awale._board.retry import Retry
from awale._board.session import Session, Status
from awale._board.study import Cursor, end_of, line_at, up_to
from awale._games import Game, Oware, Rules, Side
from awale._games.words import about, forecast, last_turn, move_number, notes_on, state_of_play
from awale._pictures.animation import animate
from awale._pictures.scenes import game_scene
from awale._pictures.svg import Scene, render_bare
from awale._review.annotate import better_letter, remove_review_comment
from awale._review.review import Review
from awale._review.verdict import Verdict, winning_chances

_EDITOR_HELP = "Click or tap a pit to change it, or type the counts. Shift-click removes a seed."
_ALWAYS = ("jump", "analyse", "choose", "flip", "edit", "name", "new", "paste", "upload", "pick")
# The size of the graph below a board that lies, and below one that stands upright.
_GRAPH_SIZES = ((860, 132), (366, 150))


def view(
    session: Session, status: Status, *, is_analysing: bool
) -> tuple[dict[str, Any], list[Cursor]]:
    """The view, and the cursor that each index in its move list stands for."""
    game, cursor, near, names = session.game, session.cursor, session.near, session.names()
    shown, (record, error), review = session.shown(), _record(session), session.review
    # Notes that cannot be written cannot be listed or added to.
    moves = _move_list(up_to(game, end_of(game)) if error else game, review)
    can_play = not (status.busy or session.is_opponents_turn) and (session.is_at_end or not error)
    is_playing = session.is_at_end and game.result == "*"
    scene, verdict, retry = game_scene(shown, near, names), session.verdict, session.retry
    is_mistake = verdict is not None and bool(verdict.mark)
    # An analysis has tags of its own, for the position after the mistake.
    if verdict and is_mistake and not is_analysing:
        _show_better_pit(scene, verdict, near)
    elif retry and retry.shows_answer and retry.tried is None:
        _show_better_pit(scene, retry.mistake, near)
    if session.hinted:
        scene.highlighted = [(shown.turn ^ near, session.hinted.pits[shown.position])]
    actions = dict.fromkeys(_ALWAYS, True) | {
        "play": can_play,
        "first": cursor.ply,
        "back": cursor.ply,
        "forward": cursor.ply < len(line_at(game, cursor).moves),
        "last": not session.is_at_end,
        "follow": not error,
        "comment": True,
        "mark": cursor.ply,
        "promote": cursor.path,
        "delete": cursor.path,
        "undo": session.can_undo(),
        "hint": not (shown.outcome or session.is_opponents_turn),
        "go": session.is_opponents_turn and not status.busy,
        "here": not shown.outcome,
        "review": game.moves,
        "line": is_mistake and not error,
        "retry": review,
        "resign": is_playing,
        "agree": is_playing and isinstance(game.rules, Oware) and session.opponent_side is None,
        "save": not error,
    }
    sentences = _status(session, shown, moves, status, has_forecast=not is_analysing)
    content = {
        "svg": pictures(scene, render_bare),
        "animation": status.moved
        and pictures(scene, lambda each: animate(shown, near, names, each.layout)),
        "status": " ".join(filter(None, [*sentences, error])),
        "error": status.is_error or bool(error),
        "busy": bool(status.busy),
        "over": shown.result != "*",
        "turn": int(shown.turn),
        "near": int(near),
        "row": shown.turn ^ near,
        "pits": shown.legal_moves() if can_play else [],
        "title": scene.title,
        "bar": _bar_of(shown, verdict),
        "analysing": is_analysing,
        "editor": None,
        "retrying": bool(retry),
        "actions": [action for action, is_allowed in actions.items() if is_allowed],
        "words": moves.words,
        "index": moves.cursors.index(cursor),
        "graph": [review._graph(*size) for size in _GRAPH_SIZES] if review else None,
        "opponents": [opponent.name for opponent in session.opponents],
        "chosen": session.chosen,
        "player": int(session.player),
        "fen": shown.fen(),
        "record": record,
        "names": [str(game.tags.get(side.name.title(), "")) for side in Side],
        "note": _note(session, shown, moves),
    }
    if retry:
        content |= _retrying(retry, shown, status)
    if session.editor:
        content |= _editing(session.editor, near)
    return content, moves.cursors


def pictures(scene: Scene, draw: Callable[[Scene], object]) -> list[object]:
    """A drawing for a board that lies, and for one that stands upright. Each tab picks its own."""
    return [draw(scene), draw(replace(scene, layout=scene.layout._replace(upright=True)))]


def bar(rules: Rules, value: float, *, exact: bool) -> dict[str, Any]:
    """The evaluation bar for South's `value`: its winning chances, and the size of the lead."""
    return {"share": winning_chances(rules, value), "lead": f"{abs(value):.{0 if exact else 1}f}"}


def _bar_of(shown: Game, verdict: Verdict | None) -> dict[str, Any] | None:
    """The bar without an analysis. It gives nothing away in a game that is being played."""
    if shown.outcome:
        south, north = shown.outcome.scores
        return bar(shown.rules, south - north, exact=True)
    return bar(shown.rules, verdict.value, exact=True) if verdict else None


def _move_list(game: Game, review: Review | None) -> MoveList:
    """A review's marks take the place of any that an earlier review left in the record."""
    marks = {number: each.mark for number, each in enumerate(review or [], 1)}
    if marks:
        game = game.copy()
    for number in marks:
        remove_review_comment(game, number)
    return MoveList(game, marks)


def _show_better_pit(scene: Scene, mistake: Verdict, near: Side) -> None:
    scene.values = {(mistake.move.side ^ near, mistake.best): "better"}
    scene.best = list(scene.values)


def _note(session: Session, shown: Game, moves: MoveList) -> dict[str, str]:
    """The comment and the mark on the move that is shown."""
    cursor, label = session.cursor, "Comment before the first move"
    if cursor.ply:
        number, move = moves.numbers[moves.cursors.index(cursor)], shown.moves[cursor.ply - 1]
        label = f"Comment on {move_number(number, move.side)} {move.letter}"
    line = line_at(session.game, cursor)
    text, mark = (str(notes.get(cursor.ply, "")) for notes in (line.comments, line.marks))
    return {"label": label, "text": text, "mark": mark}


def _retrying(retry: Retry, shown: Game, status: Status) -> dict[str, Any]:
    """The parts of the view that a retry takes over."""
    return {
        "status": " ".join(filter(None, [retry.words(), status.message, status.busy])),
        "error": False,
        "pits": shown.legal_moves() if retry.tried is None else [],
        "actions": ["play", "answer", "next", "stop"],
    }


def _editing(editor: Editor, near: Side) -> dict[str, Any]:
    """The parts of the view that the editor takes over."""
    shown = editor.view(near)
    problem = shown.pop("problem")
    return {
        "svg": pictures(editor.scene(near), render_bare),
        "status": problem or _EDITOR_HELP,
        "error": bool(problem),
        "pits": [],
        "bar": None,
        "editor": shown,
        "actions": [*EDITS, "cancel", *([] if problem else ["done"])],
    }


def _record(session: Session) -> tuple[str, str]:
    """The record to download, with any review, and an error. One of them is empty."""
    try:
        record = session.game.ogn()
    except (TypeError, ValueError) as error:
        return "", f"The record cannot be written: {error}."
    # Only notes that can be written can be added to, so the review goes in after that check.
    return session.review._annotated(session.game).ogn() if session.review else record, ""


def _status(
    session: Session, shown: Game, moves: MoveList, status: Status, *, has_forecast: bool
) -> Iterator[str]:
    """The status line: where the cursor is, the last turn with its replays, and what comes next."""
    if status.is_error:
        yield status.message
        return
    path, ply = session.cursor
    if shown.outcome:
        yield f"Game over. {shown._status()}, because {shown._why_over()}."
    if not session.is_at_end:
        number = moves.numbers[moves.cursors.index(session.cursor)]
        if path:
            yield f"Variation, move {number}."
        elif ply:
            yield f"Move {number} of {moves.numbers[len(session.game.moves)]}."
        else:
            yield "Start of the game."
    if shown.moves and not (shown.outcome and status.message):
        yield last_turn(shown)
        yield from (f"{note}." for note in notes_on(shown))
    if verdict := session.verdict:
        if verdict.mark:
            loss = about(verdict.loss, exact=verdict.exact)
            yield f"That loses {loss}; {better_letter(verdict)} was better."
        if has_forecast and not (shown.outcome or session.hinted):
            yield forecast(
                Side.SOUTH, verdict.value, (verdict.value,) * 2 if verdict.exact else None
            )
    if session.hinted:
        yield session.hinted.words_at(shown.position)
    score = session.own_rows_score()
    if session.is_at_end and not shown.outcome and session.game.tags.get("Result") == score:
        yield f"Each player takes their own row, for a score of {score}."
    yield status.message
    yield status.busy or ("" if shown.outcome else f"{state_of_play(shown)}.")
