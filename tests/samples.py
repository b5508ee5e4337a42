"""Rules, positions and games to test on."""

import random
from functools import partial
from itertools import product

import pytest
from hypothesis import strategies as st

from awale import Game, Kalah, Mangala, Oware, Position

CAPTURES = ["standard", "empty", "none"]


def combinations(**choices):
    return [dict(zip(choices, values, strict=True)) for values in product(*choices.values())]


KALAH_OPTIONS = combinations(
    capture=CAPTURES, relay=[False, True], ends=["either_row", "mover", "empty_board"]
)
OWARE_OPTIONS = combinations(
    end_at_majority=[True, False],
    grand_slam=["no_capture", "capture", "forbidden"],
    cycle=["sweep", "split"],
    repeats=[1, 3],
)


# What the solver plays. Each takes the pits and the seeds.
SOLVED_GAMES = [*(partial(Kalah, **options) for options in KALAH_OPTIONS), Mangala]
each_solved_game = pytest.mark.parametrize("game", SOLVED_GAMES, ids=lambda game: repr(game()))


def variants(pits, seeds):
    """Every game, with every combination of options."""
    kalahs = [Kalah(pits, seeds, **options) for options in KALAH_OPTIONS]
    owares = [Oware(pits, seeds, **options) for options in OWARE_OPTIONS]
    return [*kalahs, *owares, Mangala(pits, seeds)]


# Every size, with few seeds and with enough to lap.
SIZES = [(pits, seeds) for pits in range(1, 8) for seeds in (1, 4, 127 // pits)]
EVERY_RULES = [rules for size in SIZES for rules in variants(*size)]
# For slower tests: each size with a few combinations, and each combination at a few sizes.
SOME_RULES = [rules for at, size in enumerate(SIZES) for rules in variants(*size)[at % 8 :: 8]]


def random_position(rng, rules, in_play):
    """`in_play` seeds in lumps over the pits, uneven stores, and either side to move."""
    rows = [[0] * rules.pits + [rng.randint(0, min(9, (255 - in_play) // 2))] for _ in range(2)]
    while in_play:
        lump = rng.choice([1, 1, 1, 1, rng.randint(1, in_play)])
        rng.choice(rows)[rng.randrange(rules.pits)] += lump
        in_play -= lump
    return Position(rules, *rows, rng.randrange(2))


def random_game(rng, start, most=10**6):
    game = Game(start)
    for _ in range(most):
        if game.outcome:
            break
        game.push(rng.choice(game.legal_moves()))
    return game


def quiet_game(length, rules=Oware(3, 6), seed=0):  # noqa: B008  # Rules are immutable.
    """An unfinished game of Oware of `length` moves, none of which captures."""
    rng, game, untried = random.Random(seed), Game(rules), []
    while len(untried) < length:
        untried.append(rng.sample(game.legal_moves(), len(game.legal_moves())))
        while True:
            if not untried[-1]:
                untried.pop()
            elif not game.push(untried[-1].pop()).captured and not game.outcome:
                break
            game.pop()
    return game


def positions_of(game):
    """The position after each move."""
    again = Game(game.start)
    return [again.push(move.pit) and again.position for move in game.moves]


def played(start, *pits):
    game = Game(start)
    for pit in pits:
        game.push(pit)
    return game


def snapshot(game):
    return game.start, game.position, game.moves, game.outcome, dict(game.tags)


def notes(game):
    """Its comments, its marks, and each variation's moves and notes."""
    variations = {
        number: [(each.start, letters(each), notes(each)) for each in games]
        for number, games in game.variations.items()
    }
    return dict(game.comments), dict(game.marks), variations


def letters(game):
    return "".join(move.letter for move in game.moves)


@st.composite
def games(draw):
    rng, rules = random.Random(draw(st.integers())), draw(st.sampled_from(EVERY_RULES))
    start = random_position(rng, rules, draw(st.integers(0, 255))) if draw(st.booleans()) else rules
    return random_game(rng, start, draw(st.sampled_from([0, 1, 7, 2000])))


PIECES = [
    "{",
    "}",
    "&#125;",
    "&#",
    "(",
    ")",
    "\n",
    "\r",
    "\0",
    " ",
    "é",
    '\n[Event "x"]',
    "\n\n1. F",
]
comments = st.text(st.characters(codec="utf-8")) | st.lists(st.sampled_from(PIECES)).map("".join)


@st.composite
def annotated_games(draw, start=None, depth=2):
    rng = random.Random(draw(st.integers()))
    game = random_game(rng, start or rng.choice(EVERY_RULES), rng.choice([0, 1, 9, 200]))
    before = [game.start, *positions_of(game)]
    numbers = range(1, len(before))
    for number in rng.sample(range(len(before)), min(len(before), 2)):
        game.comments[number] = draw(comments)
    for number in rng.sample(numbers, min(len(numbers), 2)):
        game.marks[number] = rng.choice(["!", "?", "!!", "??", "!?", "?!"])
    for number in rng.choices(numbers, k=2) if numbers and depth else []:
        variation = draw(annotated_games(before[number - 1], depth - 1))
        game.variations.setdefault(number, []).append(variation)
    return game
