"""`match`: who plays what, forfeits, executors and the table."""

import pickle
import random
import re
import threading
from collections import Counter
from concurrent.futures import (
    CancelledError,
    Executor,
    Future,
    ProcessPoolExecutor,
    ThreadPoolExecutor,
)
from math import log10
from multiprocessing import get_context
from types import SimpleNamespace

import pytest

from awale import Bot, Game, Kalah, Oware, Position, match
from awale._agents import pairs
from helpers import assert_interrupted, interrupted_on_seeing, needs
from samples import letters

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def first(game):
    return game.legal_moves()[0]


def last(game):
    return game.legal_moves()[-1]


def records(result):
    return [game.ogn() for game in result.games]


def test_every_pair_plays_each_opening_from_both_sides():
    players = {"first": first, "random": 0, "bot": Bot(4)}
    result = match(players, Oware(), games=72, seed=1)
    assert len(result.games) == 3 * 72 and all(game.outcome for game in result.games)
    openings = {}
    for game in result.games:
        openings.setdefault((game.tags["South"], game.tags["North"]), []).append(letters(game)[:2])
    assert len(openings) == 6 and len({tuple(each) for each in openings.values()}) == 1
    assert len(set(openings["first", "bot"])) == 36


def test_the_table_counts_the_games():
    result = match({"<weak>": 1, "strong": 5, "middle": 3}, Kalah(), games=40, seed=2)
    assert [each.name for each in result.standings] == ["strong", "middle", "<weak>"]
    counts = Counter()
    for game in result.games:
        for side, name in enumerate([game.tags["South"], game.tags["North"]]):
            counts[name, {side: "wins", None: "draws"}.get(game.outcome.winner, "losses")] += 1
    table = needs("pandas").DataFrame(result.standings).set_index("name")
    assert list(table) == [
        "wins",
        "draws",
        "losses",
        "score",
        "elo",
        "elo_error",
        "forfeits",
        "seconds",
    ]
    assert all(table.at[key] == count for key, count in counts.items())
    assert (table.score == (table.wins + table.draws / 2) / 80).all()
    assert table.elo.is_monotonic_decreasing and table.elo.sum() == pytest.approx(0, abs=1e-6)
    lines = str(result).splitlines()
    assert " ".join(lines[0].split()) == "Name Wins Draws Losses Score Elo Forfeits Per move"
    assert lines[3].startswith("<weak>") and str(result.standings) == str(result)
    assert ">&lt;weak&gt;</td>" in result._repr_html_()
    again = pickle.loads(pickle.dumps(result))
    assert (again.standings, records(again)) == (result.standings, records(result))


@pytest.mark.parametrize(
    "make_executor",
    [ThreadPoolExecutor, lambda: ProcessPoolExecutor(1, get_context("spawn"))],
    ids=["threads", "processes"],
)
def test_a_seed_repeats_a_match_on_any_executor(make_executor):
    def play(**options):
        players = {"a": 2, "b": Bot(5, seed=1), "c": first}
        return records(match(players, Kalah(), games=6, opening=3, **options))

    with make_executor() as executor:
        assert play(seed=7) == play(seed=7, executor=executor) != play(seed=8) != play()


def test_an_opening_never_ends_the_game():
    start = Position(Kalah(2, 1), [1, 1, 0], [2, 1, 0])
    result = match({"a": first, "b": last}, start, games=2, opening=2, seed=0)
    assert all(game.start == start and len(game.moves) > 2 for game in result.games)


def crashes(game):
    return 1 // 0


@pytest.mark.parametrize(
    ("player", "reason"),
    [
        (crashes, "it raised ZeroDivisionError"),
        (lambda game: 6, "cannot play pit 6"),
        (lambda game: None, "must be an integer.* not None"),
    ],
)
def test_a_faulty_player_forfeits_with_one_warning(player, reason):
    with pytest.warns(RuntimeWarning, match="(?s)^8 of 12 games were forfeited.*'bad'") as caught:
        result = match({"bad": player, "a": 0, "b": 1}, Oware(), games=4, seed=0)
    assert len(caught) == 1 and caught[0].filename == __file__
    assert ("return 1 // 0" in str(caught[0].message)) == (player is crashes)
    assert result.standings[-1][:5] == ("bad", 0, 0, 8, 0)
    assert [each.forfeits for each in result.standings] == [0, 0, 8]
    for game in map(Game.from_ogn, records(result)[:8]):
        assert game.result == ("0-1" if game.tags["South"] == "bad" else "1-0")
        assert game.tags["Termination"] == "forfeit"
        assert re.search(f"^bad forfeits.*{reason}", game.comments[len(game.moves)])


def test_a_function_that_takes_too_long_forfeits(monkeypatch):
    """The clock moves by one second at each look, and by what a player adds."""
    now = 0

    def look():
        nonlocal now
        return (now := now + 1)

    def taking(seconds):
        def player(game):
            nonlocal now
            now += seconds
            return first(game)

        return player

    monkeypatch.setattr(pairs, "time", SimpleNamespace(perf_counter=look))
    with pytest.warns(RuntimeWarning, match="4 of 4 .*'slow'.* took 6 s .* the limit is 5 s"):
        result = match({"slow": taking(5), "quick": taking(4)}, Oware(), games=4, seconds=5)
    rows = [(each.name, each.losses, each.forfeits, each.seconds) for each in result.standings]
    assert rows == [("quick", 0, 0, 5), ("slow", 4, 4, 6)]
    assert str(result).splitlines()[2].endswith("4         6,000.000 ms")
    levels = match({"a": 1, "b": Bot(2)}, Oware(), games=2, seconds=0.5)
    assert [(each.forfeits, each.seconds) for each in levels.standings] == [(0, 1)] * 2


def test_a_player_cannot_change_the_game():
    def vandal(game):
        pit = first(game)
        game.pop()
        game.tags.clear()
        return pit

    def play(player):
        return records(match({"a": player, "b": 2}, Kalah(), games=4, seed=0))

    assert play(vandal) == play(first)


def test_duplicates_get_a_warning_and_move_no_rating():
    players = {"first": first, "last": last}
    with pytest.warns(RuntimeWarning, match="18 of 20 games between 'first' and 'last' are dup"):
        match({"random": 0} | players, Oware(), games=20, opening=0, seed=0)
    with pytest.warns(RuntimeWarning, match="duplicates"):
        repeated = match(players, Oware(), games=20, opening=0)
    once = match(players, Oware(), games=2, opening=0)
    assert [each[5:7] for each in repeated.standings] == [each[5:7] for each in once.standings]
    assert sum(repeated.standings[0][1:4]) == 20
    match(players, Kalah())


def test_the_ratings_count_each_distinct_game_once():
    def steady_as_south(game):
        return rng.choice(game.legal_moves()) if game.position.turn else first(game)

    rng = random.Random(1)
    with pytest.warns(RuntimeWarning, match="duplicates"):
        result = match({"a": steady_as_south, "b": last}, Kalah(3, 3), games=60, opening=0)
    distinct = {(game.tags["South"], letters(game)): game for game in result.games}.values()
    winners = [game.outcome.winner for game in distinct]
    points = sum(
        0.5 if winner is None else game.tags[winner.name.title()] == "a"
        for game, winner in zip(distinct, winners, strict=True)
    )
    gap = 400 * log10((points + 0.5) / (len(distinct) - points + 0.5))
    elos = {each.name: each.elo for each in result.standings}
    assert 3 < len(distinct) <= 31 and elos["a"] - elos["b"] == pytest.approx(gap)


def test_progress_and_ctrl_c(capsys):
    match({"a": 0, "b": 0}, Kalah(), games=4, progress=True)
    assert capsys.readouterr().err.endswith(" 4 of 4 games\n")
    endless = {"games": 2000, "progress": True}
    interrupted_on_seeing("of 2,000", lambda: match({"a": 8, "b": 8}, Oware(), **endless))


def test_ctrl_c_stops_an_executors_games_too():
    moves, has_stopped = [], threading.Event()

    def waits(game):
        moves.append(first(game))
        has_stopped.wait()
        return moves[-1]

    with ThreadPoolExecutor(2) as pool:
        try:
            assert_interrupted(lambda: match({"a": waits, "b": waits}, Oware(), executor=pool))
        finally:
            has_stopped.set()
    assert len(moves) <= 2


def test_a_worker_that_gets_ctrl_c_drops_the_tasks_that_it_already_holds():
    tasks = []

    class Queue(Executor):
        def submit(self, task):
            tasks.append(task)
            future = Future()
            future.set_result(task())
            return future

    def player(game):
        if is_pressed:
            raise KeyboardInterrupt
        return first(game)

    is_pressed = False
    match({"a": player, "b": 0}, Oware(), games=4, executor=Queue())
    is_pressed = True
    with pytest.raises(KeyboardInterrupt):
        tasks[0]()
    is_pressed = False
    with pytest.raises(CancelledError):
        tasks[1]()


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"players": [1, 2]}, TypeError, "players must be a dict"),
        ({"players": {"a": 1}}, ValueError, "at least 2"),
        ({"players": {1: 1, 2: 2}}, TypeError, "name must be a str, not 1"),
        ({"players": {"a": 1, "b": 9}}, ValueError, r"players\['b'\] must be from 0 to 8"),
        ({"players": {"a": 1, "b": Bot}}, TypeError, "a level or a function"),
        ({"rules": "Kalah"}, TypeError, "rules"),
        ({"rules": Position(Kalah(1), [0, 1], [0, 1])}, ValueError, "finished"),
        ({"rules": Kalah(1, 1)}, ValueError, "opening is too long"),
        ({"games": 5}, ValueError, "games must be even"),
        ({"games": 0}, ValueError, "games must be from 2"),
        ({"opening": -1}, ValueError, "opening"),
        ({"seconds": -1}, ValueError, "seconds"),
        ({"seconds": "1"}, TypeError, "seconds"),
        ({"seed": 0.5}, TypeError, "seed"),
        ({"executor": ThreadPoolExecutor}, TypeError, "executor must be"),
    ],
)
def test_bad_arguments(arguments, error, message):
    with pytest.raises(error, match=message):
        match(**{"players": {"a": 0, "b": 1}, "rules": Kalah()} | arguments)
