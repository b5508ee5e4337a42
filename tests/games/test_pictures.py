import io
import re
from itertools import combinations, pairwise
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from resvg_py import svg_to_bytes

from awale import Engine, Game, Kalah, Oware, Position, Side, Svg, draw, play, play_batch
from awale._pictures.animation import animate
from awale._pictures.layout import Layout
from awale._pictures.styles import WOOD
from helpers import SVG, counts, image_in, missing, needs, pit_elements, texts
from samples import games, played

OP, MY = [5, 1, 0, 6, 2, 2, 3], [3, 4, 0, 3, 3, 2, 2]


def test_shows_each_count_as_a_number_and_as_grains():
    svg = draw(np.array(OP), tuple(MY))
    assert isinstance(svg, Svg) and isinstance(svg, str) and svg._repr_svg_() == svg
    assert counts(svg) == (MY, OP)
    assert [len(group.findall(SVG + "circle")) for group in pit_elements(svg).values()] == MY + OP


@pytest.mark.parametrize("num", range(6))
def test_shows_the_turn(num):
    op, my, replay = play(OP, MY, num)
    svg = draw(OP, MY, num)
    assert counts(svg) == (my, op)
    assert texts(svg).count("+1") == MY[num]
    assert ("REPLAY" in svg) == replay
    assert "stroke-dasharray" in pit_elements(svg)[0, num].find(SVG + "rect").attrib


@pytest.mark.parametrize("num", [0, 3])
def test_draws_what_play_returns(num):
    op, my, replay = play(OP, MY, num)
    rows = [part[0] for part in play_batch([OP], [MY], num)]
    for svg in (draw(op, my, replay), draw(*rows)):
        assert counts(svg) == (my, op)
        assert ("REPLAY" in texts(svg)) == replay == (num == 3)


def test_laps():
    shown = texts(draw([0] * 7, [500, 0, 0, 0, 0, 0, 0], 0))
    assert (shown.count("+39"), shown.count("+38")) == (6, 7)


def test_stays_small_and_shares_nothing_with_the_page():
    svg = draw([10**17] * 7, [10**17] * 7, 0)
    assert len(svg) < 60_000
    assert " id=" not in svg and "<style" not in svg


def test_checks_its_arguments():
    with pytest.raises(ValueError, match="op_bowls"):
        draw(OP[:6], MY)
    with pytest.raises(TypeError, match="num"):
        draw(OP, MY, 1.0)
    with pytest.raises(ValueError, match=r"past 2\*\*63 - 1"):
        draw([2**62] * 7, MY, True)
    for subject in (Position(Kalah()), Game(Kalah())):
        with pytest.raises(ValueError, match="orientation must be from 0 to 1, not 2"):
            subject.svg(orientation=2)


@given(games(), st.sampled_from(Side))
def test_any_game_from_either_side(game, near):
    rows = [list(game.position.south), list(game.position.north)]
    for subject in (game, game.position):
        assert counts(subject.svg(orientation=near)) == (rows[near], rows[1 - near])
        assert subject._repr_svg_() == subject.svg() and isinstance(subject.svg(), Svg)
    if game.moves:
        inside = [
            text.text for g in pit_elements(game.svg()).values() for text in g.iter(SVG + "text")
        ]
        losses = [int(text[1:]) for text in inside if text.startswith("\N{MINUS SIGN}")]
        assert sum(losses) == game.moves[-1].captured
        move = game.moves[-1]
        assert (
            "stroke-dasharray"
            in pit_elements(game.svg())[move.side, move.pit].find(SVG + "rect").attrib
        )


@pytest.mark.parametrize("pit", [0, 1, 3, 4, 5])
def test_a_relay_shows_its_first_pit_and_each_gain(pit):
    game = played(Kalah(capture="none", relay=True), pit)
    now, svg = game.position, game.svg()
    gains = [max(count - 4, 0) for row in (now.south, now.north) for count in row]
    gains[6] = now.south[6]
    groups = pit_elements(svg)
    yellow = f"{SVG}circle[@fill='{WOOD.sown}']"
    assert [len(group.findall(yellow)) for group in groups.values()] == gains
    rings = {spot: group.find(SVG + "rect").attrib for spot, group in groups.items()}
    assert [spot for spot, ring in rings.items() if "stroke-dasharray" in ring] == [(0, pit)]
    assert re.search(rf"South played {'ABCDEF'[pit]}, with \d+ relays?<", svg)
    assert "+1" not in texts(svg)


@given(games(), st.booleans())
def test_the_pits_fill_the_board_and_do_not_touch(game, upright):
    layout = Layout(game.rules.pits, upright)
    hollows = [layout.hollow((row, at)) for row in (0, 1) for at in range(layout.pits + 1)]
    width, height = layout.size
    assert sum(each[2] * each[3] for each in hollows) > 0.49 * width * height
    for (x, y, w, h), (x2, y2, w2, h2) in combinations(hollows, 2):
        assert abs(x - x2) > (w + w2) / 2 or abs(y - y2) > (h + h2) / 2
    # Sowing is anticlockwise: on a screen, where y runs down, that is a negative area.
    assert sum(a[0] * b[1] - a[1] * b[0] for a, b in pairwise([*hollows, hollows[0]])) < 0


def test_shows_the_turn_the_capture_and_the_result():
    game = played(Position(Kalah(3), [1, 0, 1, 0], [2, 5, 2, 0]), 2)
    assert {"South to move", "South played C", "REPLAY"} <= set(texts(game.svg()))
    game.push(0)
    svg = game.svg(orientation=Side.NORTH)
    assert "South played A and captured 6 seeds; a row is empty" in texts(svg)
    assert "South wins 7-4" in texts(svg)
    assert pit_elements(svg)[0, 1].find(SVG + "text").text == "\N{MINUS SIGN}5"


def test_tags_stay_text():
    game = Game(Kalah())
    game.tags["North"] = '"><script>&\x00\ud800'
    assert 'North ("><script>&  )' in texts(game.svg())
    assert "<script" not in game.svg()


def test_names_the_game_and_each_pits_letter():
    assert {"Kalah", "A", "F", "a"} <= set(texts(Position(Kalah()).svg()))
    svg = Game(Oware(7, cycle="split")).svg(orientation=Side.NORTH)
    assert "Oware · cycle=split" in texts(svg)
    assert pit_elements(svg)[0, 6].findall(SVG + "text")[-1].text == "g"


def test_explains_a_grand_slam_that_captured_nothing():
    rows = [1, 0, 1, 0], [1, 0, 0, 0]
    note = "A grand slam captures nothing: North keeps its seeds"
    assert note in texts(played(Position(Oware(3), *rows), 2).svg())
    assert note not in texts(played(Position(Oware(3), *rows), 0).svg())
    assert note not in texts(played(Position(Oware(3, grand_slam="capture"), *rows), 2).svg())


def test_the_last_picture_shows_the_sweep():
    svg = played(Position(Kalah(2), [2, 1, 4], [0, 2, 3], Side.NORTH), 1).svg()
    assert "The sweep added 4 for South and 0 for North" in texts(svg)
    assert pit_elements(svg)[0, 2].find(SVG + "text").text == "+4"
    assert len(pit_elements(svg)[0, 0].findall(SVG + "circle")) == 3


def reel(game, near=Side.SOUTH):
    """The counts at the start of a move's animation, and after each frame."""
    found = animate(game, near, ["South", "North"], Layout(game.rules.pits))
    rows = counts(found["svg"])
    yield [row[:] for row in rows]
    for frame in found["frames"]:
        drawn = f'<svg xmlns="{SVG[1:-1]}">{"".join(frame["pits"])}</svg>'
        for (row, index), group in pit_elements(drawn).items():
            rows[row][index] = int(group.findall(SVG + "text")[-2].text)
        yield [row[:] for row in rows]
    assert len(found["frames"]) <= 60 and sum(frame["ms"] for frame in found["frames"]) < 2500


@given(games(), st.sampled_from(Side))
def test_an_animation_leads_from_one_picture_to_the_next(game, near):
    if game.moves:
        first, *_, last = reel(game, near)
        assert tuple(last) == counts(game.svg(orientation=near))
        game.pop()
        assert tuple(first) == counts(game.svg(orientation=near))


def test_an_animation_sows_relays_captures_and_sweeps_in_order():
    game = played(Position(Kalah(3, relay=True), [1, 1, 0, 0], [0, 2, 3, 0]), 0)
    assert [south + north for south, north in reel(game)][:5] == [
        [1, 1, 0, 0, 0, 2, 3, 0],
        [0, 1, 0, 0, 0, 2, 3, 0],
        [0, 2, 0, 0, 0, 2, 3, 0],
        [0, 0, 0, 0, 0, 2, 3, 0],
        [0, 0, 1, 0, 0, 2, 3, 0],
    ]
    game = played(Position(Kalah(2), [1, 0, 0], [2, 3, 0]), 0)
    assert [south + north for south, north in reel(game)][2:] == [
        [0, 1, 0, 2, 3, 0],
        [0, 1, 0, 0, 3, 0],
        [0, 0, 0, 0, 3, 0],
        [0, 0, 3, 0, 3, 0],
        [0, 0, 3, 0, 0, 0],
        [0, 0, 3, 0, 0, 3],
    ]


def test_after_a_majority_in_kalah_it_still_shows_who_moves():
    game = played(Position(Kalah(2), [1, 1, 9], [1, 1, 0]), 1)
    assert {"South wins · REPLAY", "South to move"} <= set(texts(game.svg()))


def test_a_value_has_a_sign_and_each_best_move_a_star():
    position = Position(Kalah(2), [1, 1, 0], [1, 1, 0])
    for each in (position, Position(Kalah(3, 1)), Position(Kalah(1, 1))):
        values, svg = (
            Engine().move_values(each),
            image_in(Engine().search_moves(each)._repr_html_()),
        )
        tags = [text for text in texts(svg) if text[0] in "+±\N{MINUS SIGN}"]
        assert [int(tag[1:]) for tag in tags] == [abs(v) for v in sorted(values.values())[::-1]]
        assert svg.count("m0 -10") == list(values.values()).count(max(values.values()))


def test_an_untrusted_notebook_gets_an_image():
    game = played(Kalah(), 2)
    game.tags["South"] = '"><b>'
    for subject, svg in [(game, game.svg()), (game.start, game.start.svg()), (draw(OP, MY),) * 2]:
        assert image_in(subject._repr_html_()) == svg
    assert 'South ("><b>): 4 4 0 5' in ElementTree.fromstring(game._repr_html_()).get("alt")


def test_no_label_looks_like_a_count():
    for svg in (draw(OP, MY), Position(Kalah()).svg()):
        labels = [group.findall(SVG + "text")[-1].text for group in pit_elements(svg).values()]
        assert all(re.fullmatch(r"[A-Fa-f]|bowl \d|store|reserve", label) for label in labels)


@pytest.mark.parametrize("num", [None, True, *range(6)])
def test_a_flipped_puzzle_has_my_row_at_the_top(num):
    plain, flipped = (draw(OP, MY, num, names=("A", "<B>"), flipped=each) for each in (False, True))
    assert counts(flipped) == counts(plain)[::-1] and sorted(texts(flipped)) == sorted(texts(plain))
    turned = pit_elements(flipped)
    for (row, index), group in pit_elements(plain).items():
        other = turned[1 - row, index]
        assert other.get("aria-label") == group.get("aria-label")
        assert other.get("aria-label").startswith("A," if row else "<B>,")
        for look in ("stroke", "stroke-dasharray"):
            assert other.find(SVG + "rect").get(look) == group.find(SVG + "rect").get(look)


def test_size_scales_the_whole_picture():
    plain, small = (ElementTree.fromstring(Game(Kalah()).svg(size=size)) for size in (None, 323))
    assert [
        float(plain.get(name)) / float(small.get(name)) for name in ("width", "height")
    ] == pytest.approx([2, 2], abs=0.01)
    assert small.get("viewBox") == plain.get("viewBox")


@given(games())
def test_the_print_style_is_black_on_white(game):
    svg = game.svg(style="print", highlight=[0])
    assert set(re.findall(r'(?:fill|stroke)="([^"]*)"', svg)) == {"#000", "#fff", "none"}
    assert {text.get("fill") for text in ElementTree.fromstring(svg).iter(SVG + "text")} == {"#000"}
    assert "opacity" not in svg and texts(svg) == texts(game.svg())


@pytest.mark.parametrize("near", Side)
def test_highlight_rings_pits_of_the_side_to_move(near):
    game = played(Oware(), 0)
    for subject in (game, game.position):
        svg = subject.svg(orientation=near, highlight=[4, 1])
        assert svg == subject.svg(orientation=near, highlight=("b", "E", np.int8(1)))
        rings = ElementTree.fromstring(svg).findall(f"{SVG}rect[@stroke-width='6']")
        assert 'stroke-width="6"' not in subject.svg()
        for pit, ring in zip([1, 4], rings, strict=True):
            box = pit_elements(svg)[Side.NORTH ^ near, pit].find(SVG + "rect")
            assert [ring.get(at) for at in "xy"] == [box.get(at) for at in "xy"]


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"size": 0}, ValueError, "size must be from 1"),
        ({"size": "300"}, TypeError, "size must be an integer"),
        ({"style": "Print"}, ValueError, "style must be 'wood' or 'print'"),
        ({"style": []}, TypeError, "style must be a str"),
        ({"highlight": 2}, TypeError, "highlight must be a list of pits"),
        ({"highlight": [6]}, ValueError, "a pit in highlight must be from 0 to 5, not 6"),
        ({"highlight": [None]}, TypeError, "a pit in highlight must be an integer"),
        ({"names": "AB"}, TypeError, "names must be a tuple of two str"),
        ({"names": ("A", 1)}, TypeError, "names must be a tuple of two str"),
        ({"names": ["A"]}, ValueError, "names must be two"),
        ({"flipped": "no"}, TypeError, "flipped must be True or False"),
    ],
)
def test_bad_options(options, error, message):
    with pytest.raises(error, match=message):
        draw(OP, MY, **options) if {"names", "flipped"} & {*options} else Game(Kalah()).svg(
            **options
        )


def with_cairosvg(svg):
    try:
        cairosvg = needs("cairosvg")
    except OSError:
        missing("the cairo library")
    return cairosvg.svg2png(svg.encode())


@pytest.mark.parametrize(
    "convert", [with_cairosvg, lambda svg: svg_to_bytes(svg_string=svg)], ids=["cairosvg", "resvg"]
)
def test_pictures_convert_to_png(convert):
    game = played(Kalah(3, 2), 0, 1)
    graph = image_in(Engine().review(game, seconds=0)._repr_html_())
    turn = draw(OP, MY, 3)
    for svg in (game.svg(), game.position.svg(size=300, style="print"), turn, graph):
        image, root = Image.open(io.BytesIO(convert(svg))), ElementTree.fromstring(svg)
        assert image.size == pytest.approx(
            [float(root.get(side)) for side in ("width", "height")], abs=1
        )
        assert (
            np.mean(np.array(image)[..., 3] == 255) > 0.9
            and len(set(image.convert("L").tobytes())) > 20
        )
        assert convert(re.sub("<text.*?</text>", "", svg)) != convert(svg)
