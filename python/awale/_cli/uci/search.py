"""One `go` command: its limits, and the thread that answers it."""

import re
import threading
import time
from contextlib import suppress
from dataclasses import dataclass

from awale._cli.streams import write_stdout
from awale._core import _Analyser
from awale._engine import Engine
from awale._engine.analyses import AnalysisStream
from awale._engine.bot import Bot
from awale._games import Analysis, Game, Side
from awale._games.values import letter

# The time of a search that is given no limit.
_DEFAULT_SECONDS = 1.0
# On a clock, a move gets this part of the time left, and the increment.
_MOVES_TO_GO = 30
# A longer line pushes the score out of Aualé's status bar.
_MAX_PV_MOVES = 20
_FLAGS = ("infinite", "ponder")
_NUMBERS = ("depth", "nodes", "movetime", "wtime", "btime", "winc", "binc", "movestogo")
_output = threading.Lock()


def send(line: str) -> None:
    """Any thread may call it. It must not be blank: Aualé takes that for the engine's end."""
    with _output:
        write_stdout(line + "\n")


def integer(name: str, text: str) -> int:
    if not re.fullmatch(r"-?[0-9]{1,12}", text):
        raise ValueError(f"{name} must be a whole number of up to 12 digits, not {text!r:.40}")
    return int(text)


@dataclass(frozen=True)
class Go:
    """The limits of a search. While it ponders, those of depth and time do not apply."""

    depth: int | None
    nodes: int | None
    seconds: float | None
    is_infinite: bool
    ponders: bool
    pits: list[int] | None  # The legal ones among any `searchmoves`.

    @classmethod
    def parse(cls, words: list[str], game: Game | None) -> "Go":
        numbers, flags, moves, rest = dict[str, int](), list[str](), "", iter(words)
        for word in rest:
            if word in _NUMBERS:
                numbers[word] = max(integer(word, next(rest, "")), 0)
            elif "searchmoves" in flags and word not in _FLAGS:
                moves += word
            else:
                flags.append(word)
        # The client still waits for a move, so the search goes ahead.
        if unknown := [word for word in flags if word not in (*_FLAGS, "searchmoves")]:
            send(f"info string go does not support {' '.join(unknown)!r:.60}")
        colour = "b" if game and game.turn == Side.NORTH else "w"
        seconds: float | None
        if "movetime" in numbers:
            seconds = numbers["movetime"] / 1000
        elif (left := numbers.get(f"{colour}time")) is not None:
            share = left / (numbers.get("movestogo") or _MOVES_TO_GO)
            seconds = min(share + numbers.get(f"{colour}inc", 0), left / 2) / 1000
        else:
            seconds = None if "depth" in numbers or "nodes" in numbers else _DEFAULT_SECONDS
        pits = _legal_pits(game, moves) if game and moves else None
        depth, nodes = numbers.get("depth"), numbers.get("nodes")
        return cls(depth, nodes, seconds, "infinite" in flags, "ponder" in flags, pits)


def _legal_pits(game: Game, moves: str) -> list[int]:
    """The pits of those letters that are legal moves. It reports the others."""
    legal = {letter(game.turn, pit): pit for pit in game.legal_moves()}
    if illegal := "".join(move for move in moves if move not in legal):
        send(f"info string searchmoves leaves out {illegal!r:.40}, which cannot be played")
    return [pit for move, pit in legal.items() if move in moves]


class Search:
    """Sends `info` lines and then one `bestmove`, from a thread of its own."""

    def __init__(self, player: Engine | Bot, game: Game | None, go: Go, lines: int) -> None:
        """`lines` is how many moves to report. With no `game`, there is no move."""
        self._player, self._game, self._go, self._lines = player, game, go, lines
        self._start = time.monotonic()
        self._depth, self._timer = 0, threading.Timer(0, self._end)
        # UCI forbids a move during `go infinite` or `go ponder`, even if the search has ended.
        self._may_answer = threading.Event()
        if not (go.is_infinite or go.ponders):
            self._may_answer.set()
        self._results = None
        if game and isinstance(player, Engine):
            seconds = go.seconds if self._may_answer.is_set() else None
            analyser = _Analyser(game, seconds, lines, go.pits, go.nodes)
            self._results = AnalysisStream(player._core, analyser, game)
        self._thread = threading.Thread(target=self._run)
        self._thread.start()

    def ponderhit(self) -> None:
        """The opponent has played the expected move, so the limits apply from now on."""
        if self._go.is_infinite or self._may_answer.is_set():
            return
        self._may_answer.set()
        if self._is_deep_enough():
            self._end()
        elif self._go.seconds is not None:
            self._timer = threading.Timer(self._go.seconds, self._end)
            self._timer.start()

    def stop(self) -> None:
        """Ends the search, and waits until the move is sent."""
        self._timer.cancel()
        self._end()
        self._thread.join()

    def _end(self) -> None:
        self._may_answer.set()
        if self._results is not None:
            self._results.close()

    def _is_deep_enough(self) -> bool:
        depth = self._go.depth
        return depth is not None and self._depth >= depth and self._may_answer.is_set()

    def _run(self) -> None:
        # If the client has gone, the end of the input follows.
        with suppress(OSError):
            line = self._best_line()
            self._may_answer.wait()
            has_reply = len(line) > 1 and line[0].isupper() != line[1].isupper()
            send(f"bestmove {line[:1] or '0000'}" + (f" ponder {line[1]}" if has_reply else ""))

    def _best_line(self) -> str:
        """The letters of the best line; none if there is no move to play."""
        if (game := self._game) is None or game.outcome or self._go.pits == []:
            return ""
        if isinstance(self._player, Bot):
            return _letters(game, [self._player(game)])
        line = ""
        try:
            for moves in self._results or ():
                line, self._depth = _letters(game, moves[0].line), moves[0].depth
                for rank, each in enumerate(moves, 1):
                    send(self._info(each, rank, _letters(game, each.line)))
                if self._is_deep_enough():
                    break
        except (MemoryError, ValueError) as error:
            send(f"info string the search ended early: {error}")
        return line

    def _info(self, found: Analysis, rank: int, line: str) -> str:
        """A seed is 100 centipawns, which Aualé shows as seeds again."""
        milliseconds = round(1000 * (time.monotonic() - self._start))
        multipv = f" multipv {rank}" * (self._lines > 1)
        work = f"depth {found.depth}{multipv} time {milliseconds} nodes {found.nodes}"
        return f"info {work} score cp {round(100 * found.estimate)} pv {line}"


def _letters(game: Game, pits: list[int]) -> str:
    """The start of a line from the game's position, as one word."""
    return game.position.spell(pits[:_MAX_PV_MOVES]).replace(" ", "")
