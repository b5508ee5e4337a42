"""The slow and obvious rules, one seed at a time. They share nothing with the package."""

import copy
from collections import Counter


def play(op, my, num):
    ring = [*my, *op[:6]]
    hand, ring[num] = ring[num], 0
    at = num
    for _ in range(hand):
        at = (at + 1) % 13
        ring[at] += 1
    return [*ring[7:], op[6]], ring[:7], at == 6


KALAH = {"capture": "standard", "relay": False, "ends": "either_row"}
OWARE = {"end_at_majority": True, "grand_slam": "no_capture", "cycle": "sweep", "repeats": 1}


class Game:
    """Kalah or Oware. `rows` is [South, North], each its pits then its store."""

    def __init__(self, rules, rows, turn):
        self.rules, self.rows, self.turn = rules, [list(row) for row in rows], turn
        self.is_kalah = type(rules).__name__ != "Oware"
        vars(self).update(options(rules))
        self.pits = len(rows[0]) - 1
        self.seen, self.reason = Counter(), None
        self._settle()

    @staticmethod
    def of(position):
        return game(position.rules, [position.south, position.north], int(position.turn))

    def after(self, pit):
        game = copy.copy(self)
        game.rows = [row[:] for row in self.rows]
        game.seen = self.seen if self.is_kalah else self.seen.copy()
        game.push(pit)
        return game

    def legal_moves(self):
        moves = self._moves_with_grand_slams()
        if not self.is_kalah and self.grand_slam == "forbidden":
            return [pit for pit in moves if not self._is_grand_slam(pit)] or moves
        return moves

    def _moves_with_grand_slams(self):
        own, other = self.rows[self.turn], self.rows[1 - self.turn]
        moves = [pit for pit in range(self.pits) if own[pit]]
        if self.is_kalah or any(other[:-1]):
            return moves
        return [pit for pit in moves if pit + own[pit] >= self.pits]

    def push(self, pit):
        """Returns (captured, replay)."""
        own, other = self.rows[self.turn], self.rows[1 - self.turn]
        move = self._play_kalah if self.is_kalah else self._play_oware
        mover, (captured, replay) = self.turn, move(own, other, pit)
        own[-1] += captured
        self.turn = mover if replay else 1 - mover
        self._settle()
        return captured, self.turn == mover

    def _sow(self, own, other, row, at):
        """Sows pit `at` of `row`, and returns the row and the index of the last seed."""
        hand, row[at], start = row[at], 0, at
        while hand:
            at += 1
            if at == (self.pits + 1 if row is own and self.is_kalah else self.pits):
                row, at = other if row is own else own, 0
            if self.is_kalah or row is other or at != start:
                row[at] += 1
                hand -= 1
        return row, at

    def _play_kalah(self, own, other, pit):
        row, at = self._sow(own, other, own, pit)
        while self.relay and at < self.pits and row[at] > 1:
            row, at = self._sow(own, other, row, at)
        if at == self.pits:
            return 0, True
        facing, captured = self.pits - 1 - at, 0
        takes = self.capture == "empty" or (self.capture == "standard" and other[facing])
        if row is own and own[at] == 1 and takes:
            captured = 1 + other[facing]
            own[at] = other[facing] = 0
        return captured, False

    def _play_oware(self, own, other, pit):
        prey = self._sow_for_prey(own, other, pit)
        captured = sum(other[at] for at in prey)
        if captured == sum(other[:-1]) and self.grand_slam == "no_capture":
            return 0, False
        for at in prey:
            other[at] = 0
        return captured, False

    def _sow_for_prey(self, own, other, pit):
        """Sows, and returns the opponent's pits that the last seed threatens."""
        (row, at), prey = self._sow(own, other, own, pit), []
        while row is other and at >= 0 and other[at] in (2, 3):
            prey.append(at)
            at -= 1
        return prey

    def _is_grand_slam(self, pit):
        own, other = self.rows[self.turn][:], self.rows[1 - self.turn][:]
        prey = self._sow_for_prey(own, other, pit)
        return sum(other[at] for at in prey) == sum(other[:-1])

    def _settle(self):
        south, north = self.rows
        key = (*south, *north, self.turn)
        if self.is_kalah and self.ends == "either_row":
            self.reason = None if any(south[:-1]) and any(north[:-1]) else "empty_row"
        elif self.is_kalah and self.ends == "empty_board":
            self.reason = None if any(south[:-1] + north[:-1]) else "empty_board"
            if not self.reason and not self.legal_moves():
                self.turn = 1 - self.turn
        elif self.is_kalah:
            self.reason = None if self.legal_moves() else "no_move"
        elif self.end_at_majority and 2 * max(south[-1], north[-1]) > sum(south + north):
            self.reason = "majority"
        elif not self._moves_with_grand_slams():
            self.reason = "no_move"
        elif self.seen[key] == self.repeats:
            self.reason = "repetition"
        else:
            self.seen[key] += 1
        if self.reason == "repetition" and self.cycle == "split":
            half = sum(south[:-1] + north[:-1]) // 2
            self.rows = [[0] * self.pits + [row[-1] + half] for row in self.rows]
        elif self.reason:
            self.rows = [[0] * self.pits + [sum(row)] for row in self.rows]


class Mangala(Game):
    def _play_kalah(self, own, other, pit):
        ring = [(own, at) for at in range(self.pits + 1)] + [(other, at) for at in range(self.pits)]
        hand, own[pit] = own[pit], 0
        first = pit + 1 if hand == 1 else pit
        for step in range(first, first + hand):
            row, at = ring[step % len(ring)]
            row[at] += 1
        facing, captured = self.pits - 1 - at, 0
        if row is other and other[at] % 2 == 0:
            captured, other[at] = other[at], 0
        elif row is own and at < self.pits and own[at] == 1 and other[facing]:
            captured, own[at], other[facing] = 1 + other[facing], 0, 0
        return captured, at == self.pits

    def _settle(self):
        for row, other in (self.rows, self.rows[::-1]):
            if not self.reason and not any(row[:-1]):
                row[-1] += sum(other[:-1])
                other[:-1], self.reason = [0] * self.pits, "empty_row"


def game(rules, rows, turn):
    return (Mangala if type(rules).__name__ == "Mangala" else Game)(rules, rows, turn)


def options(rules):
    """The keyword arguments that made `rules`."""
    return {name: getattr(rules, name) for name in (*KALAH, *OWARE) if hasattr(rules, name)}


def margin(game, side):
    return game.rows[side][-1] - game.rows[1 - side][-1]


def minimax(game, side):
    if game.reason:
        return margin(game, side)
    values = [minimax(game.after(pit), side) for pit in game.legal_moves()]
    return max(values) if game.turn == side else min(values)


def slow_copy(game):
    slow = Game.of(game.start)
    for move in game.moves:
        slow.push(move.pit)
    return slow
