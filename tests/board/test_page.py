"""The page of `awale board` in a real browser, as on a laptop and as on a phone."""

import re

import pytest

from awale import Game, Kalah, read_games
from helpers import needs
from samples import letters
from serving import serving

needs("playwright")
needs("uvicorn")

from playwright.sync_api import expect, sync_playwright

DEVICES = {
    "laptop": {"viewport": {"width": 1280, "height": 720}},
    "phone": {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True},
}


@pytest.fixture(scope="module")
def browser(chromium):
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


class Player:
    def __init__(self, context, is_phone):
        self.page, self.is_phone = context.new_page(), is_phone
        self.status = self.page.get_by_role("status")
        self.moves = self.page.get_by_role("group", name="Moves")

    def press(self, target):
        """A name is that of a button."""
        if isinstance(target, str):
            target = self.page.get_by_role("button", name=target, exact=True)
        target.tap() if self.is_phone else target.click()

    def choose(self, **menus):
        for name, label in menus.items():
            self.page.locator(f"dialog [name={name}]").select_option(label)

    def sees_whole(self, selector):
        box, window = self.page.locator(selector).bounding_box(), self.page.viewport_size
        top = box["y"] + self.page.evaluate("scrollY")
        return (
            top + box["height"] <= window["height"] and box["x"] + box["width"] <= window["width"]
        )


@pytest.fixture(params=DEVICES)
def player(browser, request):
    permissions = ["clipboard-read", "clipboard-write"]
    device = DEVICES[request.param]
    with browser.new_context(reduced_motion="reduce", permissions=permissions, **device) as context:
        player, errors, requests = Player(context, request.param == "phone"), [], []
        player.page.on("pageerror", lambda error: errors.append(error))
        player.page.on("request", lambda each: requests.append(each.url))
        yield player
    assert errors == [] and all(re.match(r"http://127.0.0.1:\d+/\?|blob:", url) for url in requests)


def test_a_game_is_played_reviewed_edited_and_reopened(player, tmp_path):
    page, status, moves = player.page, player.status, player.moves
    with serving(tmp_path, "club.ogn", "--rules", "Kalah(3,3)") as server:
        page.goto(server.address)
        expect(status).to_have_text("South to move.")
        player.press("New game")
        player.choose(opponent="level 1", side="North")
        player.press("Play")
        pits = page.locator(".awale-picture").get_by_role("button")
        expect(status).to_contain_text("North to move")
        while "Game over" not in status.inner_text():
            count = moves.get_by_role("button").count()
            player.press(pits.first)
            expect(moves.get_by_role("button").nth(count)).to_be_attached()
            expect(status).to_contain_text(re.compile("North to move|may play on|Game over"))
        board = page.locator(".awale-picture svg").bounding_box()
        assert (board["height"] > board["width"]) == player.is_phone

        player.press("Review the game")
        expect(page.locator(".awale-graph svg")).to_be_visible()
        assert player.sees_whole(".awale-steps" if player.is_phone else ".awale-graph")
        assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]
        (game,) = read_games(tmp_path / "club.ogn")
        assert game.outcome and game.tags["South"] == "level 1"

        player.press("First position")
        player.press("Analysis")
        lines = page.get_by_role("listitem")
        expect(lines.get_by_text("exact")).to_have_count(3)
        other = lines.filter(has_not=page.locator(f"[data-text='{game.moves[0].letter}']")).first
        player.press(other.get_by_role("button").nth(1))
        expect(status).to_contain_text("Variation")
        player.press("!?")
        page.get_by_role("textbox", name="Comment on").fill("<img src=x> & $1$")
        expect(moves).to_contain_text("<img src=x> & $1$")
        player.press("Promote")
        expect(status).not_to_contain_text("Variation")
    expect(page.get_by_role("alert")).to_contain_text("connection to awale board is lost")

    (saved,) = read_games(tmp_path / "club.ogn")
    assert (saved.marks, saved.comments) == ({2: "!?"}, {2: "<img src=x> & $1$"})
    assert saved.variations[1][0].moves == game.moves
    with serving(tmp_path, "club.ogn") as server:
        page.goto(server.address)
        expect(moves).to_contain_text("<img src=x> & $1$")
        player.press(moves.locator(".awale-variation").get_by_role("button").last)
        expect(status).to_contain_text("Game over")
        player.press("Delete")
        expect(moves.locator(".awale-variation")).to_have_count(0)
        assert not next(read_games(tmp_path / "club.ogn")).variations


def test_opening_copying_and_setting_up(player, tmp_path):
    page, status, games = player.page, player.status, player.page.get_by_label("Games", exact=True)
    text = '[South "<b>Zoë</b>"] 1. F f *\n\n[Variant "Kalah"] 1. C'
    (path := tmp_path / "theirs.ogn").write_text(text, "utf-16")
    with serving(tmp_path) as server:
        page.goto(server.address)
        expect(status).to_have_text("South to move.")
        player.press("Open")
        page.get_by_label("A file of games").set_input_files(path)
        expect(games.get_by_role("option")).to_have_text(
            ["1. <b>Zoë</b> v North · Oware", "2. South v North · Kalah"]
        )
        games.select_option(index=1)
        expect(status).to_contain_text("South played C")
        # The keys go to the board again, and not to the menu or the button that was used last.
        player.press("Flip")
        page.keyboard.press("Space")
        expect(page.get_by_role("meter")).to_have_attribute("data-near", "North")
        page.keyboard.press("Home")
        expect(status).to_contain_text("Start of the game")
        page.keyboard.press("End")
        expect(status).to_contain_text("South played C")

        game = Game.from_ogn("C", Kalah())
        for name, copied in [("FEN", game.fen()), ("record", game.ogn())]:
            player.press("Copy")
            player.press(f"Copy the {name}")
            assert page.evaluate("navigator.clipboard.readText()") == copied

        player.press("Open")
        page.get_by_label("A record, a FEN").fill("[20] 0 0 0 0 2 1 / 0 0 0 1 2 0 [22]")
        player.press("Load")
        expect(status).to_have_text("South to move.")
        player.press("Set up")
        page.get_by_label("What a click").select_option("Remove seeds")
        player.press(page.get_by_role("img", name="South, pit E: 2"))
        expect(page.get_by_text("47 seeds")).to_be_visible()
        player.press("Done")
        expect(status).to_have_text("South to move.")
        player.press("Play from here")
        player.choose(side="North")
        player.press("Play")
        expect(status).to_contain_text("South played")

        shown = status.inner_text()
        page.reload()
        expect(status).to_have_text(shown)
        with page.expect_download() as saving:
            player.press("Save")
        saved = Game.from_ogn(saving.value.path().read_text())
        assert saved.start.south == (0, 0, 0, 1, 1, 0, 22) and letters(saved)

        paper = "getComputedStyle(document.documentElement).backgroundColor"
        light = page.evaluate(paper)
        page.emulate_media(color_scheme="dark")
        assert page.evaluate(paper) != light
