"""`awale uci`."""

import os
import re
import subprocess
import sys
import time

import pytest

from awale import Engine, Game, Oware
from helpers import command, python

# Aualé's client sends these forms. After "<" stands a pattern for the next line that is no search
# report, and after "~" one for the last report before that line.
TRANSCRIPT = r"""
> uci
< id name awale \S+
< id author .+
< option name Hash type spin default 512 min 1 max \d+
< option name Threads type spin default \d+ min 1 max \d+
< option name MultiPV type spin default 1 min 1 max 6
< option name Level type spin default 8 min 1 max 8
< option name Ponder type check default false
< uciok
> setoption name OwnBook value false
> setoption name Hash value 32
> setoption name Threads value 1
> ucinewgame
> isready
< readyok
> position startpos
> go depth 4 movetime 60000
< bestmove [A-F] ponder [a-f]
~ info depth 4 time \d+ nodes \d+ score cp -?\d+ pv [A-F][a-f][A-Fa-f]*
> position startpos moves Ff
> go ponder
> isready
< readyok
> stop
< bestmove [A-E].*
> position startpos moves fF
> go movetime 10
< bestmove [a-e].*
> position fen 0-0-0-0-0-1-1-0-0-0-0-1-23-22-S
> go infinite
> isready
< readyok
> stop
< bestmove F
~ info depth 1 time \d+ nodes \d+ score cp 200 pv F
> position fen 0-0-0-0-0-1-1-0-0-0-0-1-23-22-S moves F
> go depth 1
< bestmove 0000
> position startpos moves F f B
> go ponder movetime 10
> isready
< readyok
> ponderhit
< bestmove [a-f].*
> setoption name Level value 1
> go wtime 1000 btime 1000
< bestmove [a-f]
"""


class Client:
    def __init__(self, process):
        self.process, self.report = process, None

    def send(self, *lines):
        self.process.stdin.write("".join(f"{line}\n" for line in lines))
        self.process.stdin.flush()

    def read(self):
        while (line := self.process.stdout.readline().rstrip("\n")).startswith("info depth"):
            self.report = line
        return line


@pytest.fixture
def client():
    pipe, arguments = subprocess.PIPE, [sys.executable, "-m", "awale", "uci"]
    with subprocess.Popen(arguments, stdin=pipe, stdout=pipe, encoding="latin-1") as process:
        yield Client(process)
        process.kill()


def test_a_transcript(client):
    for line in TRANSCRIPT.strip().splitlines():
        kind, text = line.split(" ", 1)
        if kind == ">":
            client.send(text)
        else:
            answer = client.read() if kind == "<" else client.report
            assert re.fullmatch(text, answer), (text, answer)
    client.send("quit")
    assert (client.process.wait(60), client.read()) == (0, "")


@pytest.mark.parametrize(("go", "release"), [("infinite", "stop"), ("ponder depth 1", "ponderhit")])
def test_the_move_is_held_back_after_the_search_has_ended(client, go, release):
    client.send("position fen 0-0-0-0-0-1-1-0-0-0-0-1-23-22-S", f"go {go}")
    assert client.process.stdout.readline().startswith("info depth 1 ")
    time.sleep(0.2)
    client.send("isready")
    assert client.read() == "readyok"
    client.send(release)
    assert client.read() == "bestmove F"


def test_a_whole_game(client):
    game, moves = Game(Oware()), ""
    while not game.outcome:
        client.send(f"position startpos moves {moves}", "go depth 3")
        moves += client.read().split()[1]
        assert game.push(moves[-1]).letter == moves[-1]


def test_a_bad_line_is_named_and_changes_nothing(client):
    client.send("position fen 0-0-0-0-0-1-1-0-0-0-0-1-23-22-S", "", "stop", "ponderhit")
    for line, cause in [
        ("hello", "no such command"),
        ("\xff\x00", "no such command"),
        ("setoption Hash 1", "setoption name"),
        ("setoption name Hash value 0", "must be"),
        ("setoption name Hash value 999999999999", "too large"),
        ("setoption name Level value 9", "from 1 to 8"),
        ("setoption name MultiPV value 0", "MultiPV must be from 1"),
        ("go depth", "whole number"),
    ]:
        client.send(line)
        assert re.fullmatch(f"info string .*{cause}.*", client.read())
    client.send("go depth 1")
    assert client.read() == "bestmove F"


def test_there_is_no_move_after_a_refused_position(client):
    for line, cause in [
        ("position", "startpos or fen"),
        ("position fen 1-2-S", "FEN"),
        ("position startpos moves FF", "North is to move"),
        ("position startpos moves FfF", "it is empty"),
        ("position startpos moves e2e4", "a move is a letter"),
        ("position fen 1-0-0-0-0-1-1-0-0-2-0-0-23-20-S moves Fd", "the game is over"),
    ]:
        client.send("position startpos", "go depth 1")
        assert re.match("bestmove [A-F]", client.read())
        client.send(line)
        assert re.fullmatch(f"info string .*{cause}.*", client.read())
        for go in ("go depth 2", "go wtime 9 btime 9 searchmoves A"):
            client.send(go)
            assert client.read() == "bestmove 0000"


def reports(client, *lines):
    """Each `info` of a search as a dict, and then its move."""
    client.send(*lines)
    found = []
    while (words := client.process.stdout.readline().split())[0] == "info":
        words.remove("cp")
        found.append(dict(zip(words[1::2], words[2::2], strict=True)))
    return found, words[1]


def test_a_score_is_finer_than_a_seed(client):
    score = int(reports(client, "go depth 1")[0][-1]["score"])
    assert score == round(100 * Engine().search(Game(Oware()), depth=1).estimate) and score % 100


def test_searchmoves(client):
    for go, allowed in [("depth 4 searchmoves A", "A"), ("searchmoves B AC depth 4", "ABC")]:
        found, move = reports(client, f"go {go}")
        assert move in allowed and {each["pv"][0] for each in found} <= set(allowed)
        assert found[-1]["depth"] == "4"
    assert reports(client, "setoption name Level value 1", "go depth 1 searchmoves D")[1] == "D"
    client.send("go depth 1 searchmoves a")
    assert "leaves out 'a'" in client.read() and client.read() == "bestmove 0000"


@pytest.mark.parametrize("threads", [1, 3])
def test_nodes(client, threads):
    client.send(f"setoption name Threads value {threads}")
    for nodes in (1000, 50_000):
        found, move = reports(client, "position startpos", f"go nodes {nodes}")
        assert nodes / 10 < int(found[-1]["nodes"]) <= nodes + 128 * threads
        assert move == found[-1]["pv"][0]
    assert reports(client, "go nodes 0")[1] in "ABCDEF"


def test_multipv(client):
    found, move = reports(client, "setoption name MultiPV value 3", "go depth 3")
    last = found[-3:]
    assert [(each["depth"], each["multipv"]) for each in last] == [("3", n) for n in "123"]
    scores, moves = [int(each["score"]) for each in last], [each["pv"][0] for each in last]
    assert scores == sorted(scores, reverse=True) and len(set(moves)) == 3 and move == moves[0]


def test_a_long_line_is_cut(client):
    found, _ = reports(client, "position fen 0-1-0-1-1-0-1-0-1-0-1-1-20-21-S", "go depth 25")
    assert max(len(each["pv"]) for each in found) == 20


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="limits the cores")
def test_it_advertises_the_threads_that_it_may_use():
    run = python(
        "import os, sys, awale._cli; os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])\n"
        "sys.argv[1:] = ['uci']; awale._cli.main()",
        input="uci\n",
    )
    assert "option name Threads type spin default 1 " in run.stdout


def test_the_end_of_the_input_ends_a_search_under_any_rules():
    status, out, err = command("uci", "--rules", "avalanche seeds=9", data=b"go infinite\r\n")
    assert (status, err) == (0, "") and re.match("bestmove [A-F]", out.splitlines()[-1])
