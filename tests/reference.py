"""The slow and obvious rules, one seed at a time. They share nothing with the package."""

import copy


def play(op, my, num):
    ring = [*my, *op[:6]]
    hand, ring[num] = ring[num], 0
    at = num
    for _ in range(hand):
        at = (at + 1) % 13
        ring[at] += 1
    return [*ring[7:], op[6]], ring[:7], at == 6


class Game:
    """Kalah (given `capture`) or Oware. `rows` is [South, North], each its pits then its store."""

    def __init__(self, rows, turn, capture=None, end_at_majority=True):
        self.rows, self.turn = [list(row) for row in rows], turn
        self.capture, self.end_at_majority = capture, end_at_majority
        self.pits = len(rows[0]) - 1
        self.seen, self.reason = set(), None
        self._settle()

    @classmethod
    def of(cls, position):
        rules = position.rules
        return cls(
            [position.south, position.north],
            int(position.turn),
            getattr(rules, "capture", None),
            getattr(rules, "end_at_majority", True),
        )

    def after(self, pit):
        game = copy.copy(self)
        game.rows, game.seen = [row[:] for row in self.rows], set(self.seen)
        game.push(pit)
        return game

    def legal_moves(self):
        own, other = self.rows[self.turn], self.rows[1 - self.turn]
        moves = [pit for pit in range(self.pits) if own[pit]]
        if self.capture is None and not any(other[:-1]):
            return [pit for pit in moves if pit + own[pit] >= self.pits]
        return moves

    def push(self, pit):
        """Returns (captured, replay)."""
        own, other, pits = self.rows[self.turn], self.rows[1 - self.turn], self.pits
        hand, own[pit] = own[pit], 0
        row, at = own, pit
        while hand:
            at += 1
            if at == (pits + 1 if row is own and self.capture else pits):
                row, at = other if row is own else own, 0
            if self.capture or row is other or at != pit:
                row[at] += 1
                hand -= 1
        replay = row is own and at == pits
        captured = 0
        if self.capture and row is own and not replay and own[at] == 1:
            facing = pits - 1 - at
            if self.capture == "empty" or (self.capture == "standard" and other[facing]):
                captured = 1 + other[facing]
                own[at] = other[facing] = 0
        elif not self.capture and row is other:
            first = at + 1
            while first > 0 and other[first - 1] in (2, 3):
                first -= 1
            if sum(other[first : at + 1]) < sum(other[:-1]):
                captured = sum(other[first : at + 1])
                other[first : at + 1] = [0] * (at + 1 - first)
        own[pits] += captured
        self.turn = self.turn if replay else 1 - self.turn
        self._settle()
        return captured, replay

    def _settle(self):
        south, north = self.rows
        key = (*south, *north, self.turn)
        if self.capture:
            self.reason = None if any(south[:-1]) and any(north[:-1]) else "empty_row"
        elif self.end_at_majority and 2 * max(south[-1], north[-1]) > sum(south + north):
            self.reason = "majority"
        elif not self.legal_moves():
            self.reason = "no_move"
        elif key in self.seen:
            self.reason = "repetition"
        else:
            self.seen.add(key)
        if self.reason:
            self.rows = [[0] * self.pits + [sum(row)] for row in self.rows]
