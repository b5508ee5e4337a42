"""The board's analysis, driven by the messages that a browser sends."""

import threading
import time

import pytest

from awale import Engine, Game, Kalah, Oware, Position
from helpers import needs, send, texts

needs("anywidget")

from awale._board import analysis as live_analysis
from awale.widget import Board


@pytest.fixture
def board(request):
    board = Board(getattr(request, "param", Oware()))
    send(board, "analyse")
    yield board
    board.close()


def watch(board, until):
    """Asks for the latest analysis, as a browser does, until one satisfies `until`."""
    answers = []
    board.send = answers.append
    for _ in range(6000):
        send(board, "watch")
        assert answers[-1]["revision"] == board._view["revision"]
        if until(answers[-1]["analysis"]):
            return answers[-1]["analysis"]
        time.sleep(0.01)
    pytest.fail(f"the analysis stayed at {answers[-1]}")


def rows(analysis):
    return [(line["moves"][0], line["value"]) for line in analysis["lines"]]


def number(value):
    return int(value.replace("\N{MINUS SIGN}", "-").replace("±", ""))


def depth(analysis):
    return int(analysis["depth"].split()[-1])


def workers():
    return [thread for thread in threading.enumerate() if "_deepen" in thread.name]


@pytest.mark.parametrize("board", [Kalah(4, 3)], indirect=True)
def test_each_pit_gets_its_exact_value_and_follows_the_game(board):
    for pit in (1, 3, 0):
        analysis = watch(board, lambda analysis: analysis["done"])
        values = Engine().move_values(board.game)
        shown = {"abcd".index(row[0].lower()): number(row[1]) for row in rows(analysis)}
        assert shown == values and analysis["summary"].startswith("With best play, ")
        labels = texts(f'<svg xmlns="http://www.w3.org/2000/svg">{analysis["labels"][0]}</svg>')
        assert list(map(number, labels)) == sorted(values.values(), reverse=True)
        send(board, "play", pit)


def test_it_deepens_while_the_board_is_played_and_flipped(board):
    assert len(rows(board._view["analysis"])) == 6
    watch(board, lambda analysis: depth(analysis) >= 10)
    (worker,), labels = workers(), board._view["analysis"]["labels"]
    send(board, "flip")
    assert workers() == [worker] and board._view["analysis"]["labels"] != labels
    send(board, "play", 0)
    assert board._view["analysis"]["depth"].startswith("for North")
    assert len(workers()) == 1 and not worker.is_alive()


@pytest.mark.parametrize("action", ["analyse", "edit", "close"])
def test_the_work_stops(board, action):
    assert len(workers()) == 1
    board.close() if action == "close" else send(board, action)
    assert workers() == [] and (action == "close" or board._view["analysis"] is None)
    assert (board._controller.session.engine._engine is None) == (action != "edit")


def test_the_work_waits_while_no_browser_watches(board, monkeypatch):
    (worker,), reached = workers(), depth(watch(board, lambda analysis: depth(analysis) >= 15))
    with monkeypatch.context() as patch:
        patch.setattr(live_analysis, "UNWATCHED_SECONDS", 0.01)
        send(board, "watch")
    worker.join(60)
    assert workers() == []
    assert depth(watch(board, bool)) >= reached and len(workers()) == 1


def test_the_opponent_thinks_alone():
    others = []
    board = Board(Oware(), opponent=lambda game: others.append(workers()) or 0)
    send(board, "analyse")
    send(board, "play", 0)
    assert others == [[]] and board._view["analysis"]["depth"].startswith("for South")
    board.close()


@pytest.mark.parametrize("board", [Game(Position(Kalah(1, 3)))], indirect=True)
def test_a_finished_game_has_none_until_a_step_back(board):
    send(board, "play", 0)
    assert board._view["analysing"] and board._view["analysis"] is None
    send(board, "back")
    assert len(rows(board._view["analysis"])) == 1


def test_each_board_has_its_own_engine_and_frees_it_when_idle(monkeypatch):
    one, other = (Board(Kalah(2, 2))._controller.session.engine for _ in range(2))
    assert one.get() is one.get() is not other.get()
    monkeypatch.setattr("awale._board.engine.IDLE_SECONDS", 0)
    one.get()
    one._timer.join(60)
    assert one._engine is None and other._engine
    other.free()


def test_work_that_finishes_during_a_watch_is_not_started_again(monkeypatch):
    engine, may_finish = Board(Kalah())._controller.session.engine, threading.Event()
    deepen = live_analysis.LiveAnalysis._deepen
    monkeypatch.setattr(
        live_analysis.LiveAnalysis, "_deepen", lambda *given: may_finish.wait() and deepen(*given)
    )
    live = live_analysis.LiveAnalysis(Game(Kalah(4, 3)), engine)
    thread, get = live._thread, engine.get
    monkeypatch.setattr(engine, "get", lambda: may_finish.set() or thread.join() or get())
    live.watch()
    assert live._thread is thread and all(each.exact for each in live._moves)
    live.stop()


def test_paused_work_has_ended_before_it_starts_again(monkeypatch):
    engine, deepen = Board(Oware())._controller.session.engine, live_analysis.LiveAnalysis._deepen
    monkeypatch.setattr(
        live_analysis.LiveAnalysis, "_deepen", lambda *given: (deepen(*given), time.sleep(0.2))
    )
    live = live_analysis.LiveAnalysis(Game(Oware()), engine)
    paused = live._thread
    live._close()
    live.watch()
    assert live._thread is not paused and not paused.is_alive()
    live.stop()
