"""The ways in which a game gets on a board."""

import re
from base64 import b64decode
from collections.abc import Callable, Iterator
from typing import Any

from awale._board.messages import Message
from awale._board.session import Session, Status
from awale._board.shelf import Entry, Shelf
from awale._games import Game, Position, Rules, Side
from awale._games.game import todays_game
from awale._games.rules import parse_rules
from awale._games.setups import Setup, doubts_about, rules_for, rules_in_words
from awale._games.words import plural
from awale._records.saver import games_in

_GAMES = ("Kalah", "Oware", "Mangala", "avalanche", "Congkak", "awari")
# A board that cannot be read has no move and no tag, so it still gets the error of a board.
_NUMBERS_ALONE = re.compile(r"[\d\s\[\]/|,-]+[SN]?\s*")


class Opener:
    """Puts games on a `shelf`. `session_of` gives a game its first opponent and orientation."""

    def __init__(self, shelf: Shelf, session_of: Callable[[Game], Session]) -> None:
        self.shelf, self._session_of = shelf, session_of

    def open_game(self, game: Game) -> None:
        """The first game of a board that has no file of games to show."""
        self.shelf.add([Entry(self._session_of(game))])

    def open_file(self, games: list[Game]) -> None:
        """The games of the shelf's own file. It shows the last if a level played in it."""
        entries = [
            Entry(self._session_of(game), is_record=True, has_file=True, number_in_file=at)
            for at, game in enumerate(games)
        ]
        self.shelf.add(entries)
        if entries[-1].session.resume():
            self.shelf.pick(len(entries) - 1)

    def menu(self) -> dict[str, Any]:
        """The games that "New game" offers, and which of them is on the board."""
        rules = self._rules()
        names = [each._title().removesuffix("(pits=6, seeds=4)") for each in rules]
        return {"names": names, "chosen": rules.index(self._session.game.rules)}

    def pick(self, index: int) -> Iterator[Status]:
        self.shelf.pick(index)
        yield Status()

    def new(self, message: Message) -> Iterator[Status]:
        if message.rules in range(len(rules := self._rules())):
            yield from self._play(Position(rules[message.rules]), message)

    def play_from_here(self, message: Message) -> Iterator[Status]:
        yield from self._play(self._session.shown().position, message)

    def finish_editing(self) -> Iterator[Status]:
        """Starts a new game from the editor's position, unless that is the one shown already."""
        old = self._session
        editor, old.editor = old.editor, None
        if editor and (position := editor.position()) != old.shown().position:
            yield from self._start(
                position, old.near, old.chosen, old.opponent_side
            ).play_opponent()
        else:
            yield Status()

    def paste(self, text: str) -> Iterator[Status]:
        """A record, or a position of the game that is on the board. Neither has a file yet."""
        if Position._pits_in(text) is None and not _NUMBERS_ALONE.fullmatch(text):
            yield from self._open(text.encode(), has_file=False)
            return
        rules = rules_in_words(self._session.game.rules, omit=["pits"])
        start = Setup.parse(text, rules_for(text, rules)).position()
        doubts = doubts_about(start, rules_in_words(self._session.game.rules))
        self._start(start, start.turn, 0, None)
        yield Status(message=" ".join(doubts.split()))

    def upload(self, base64: str) -> Iterator[Status]:
        yield from self._open(b64decode(base64, validate=True), has_file=True)

    @property
    def _session(self) -> Session:
        return self.shelf.current.session

    def _rules(self) -> list[Rules]:
        return list(dict.fromkeys([*map(parse_rules, _GAMES), self._session.game.rules]))

    def _open(self, data: bytes, *, has_file: bool) -> Iterator[Status]:
        if not (games := games_in("that", data, self.shelf.untagged)):
            raise ValueError("cannot open that: it holds no game")
        sessions = (self._session.of(game, Side.SOUTH, 0, None) for game in games)
        self.shelf.add([Entry(each, is_record=True, has_file=has_file) for each in sessions])
        yield Status(message=f"Opened {plural(len(games), 'game')}.")

    def _play(self, start: Position, message: Message) -> Iterator[Status]:
        """A game against the opponent that a message names, with the player's side near."""
        if message.side in tuple(Side) and message.index in range(len(self._session.opponents)):
            near, chosen = Side(message.side), message.index
            yield from self._start(
                start, near, chosen, near.other if chosen else None
            ).play_opponent()

    def _start(self, start: Position, near: Side, chosen: int, side: Side | None) -> Session:
        """The people who played the last game keep their names."""
        old, game = self.shelf.current, todays_game(start)
        for each in () if old.is_record else Side:
            if each != side and (name := old.session.person(each)):
                game.tags[each.name.title()] = name
        session = old.session.of(game, near, chosen, side)
        self.shelf.add([Entry(session)])
        return session
