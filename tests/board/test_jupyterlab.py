"""The board in a real JupyterLab, on loopback."""

import json
import os
import re
import secrets
import subprocess
import sys
import time

import pytest

from awale import Game
from helpers import needs
from samples import letters

needs("jupyterlab")
needs("playwright")

import nbformat
from nbclient import NotebookClient
from nbformat.sign import NotebookNotary
from playwright.sync_api import expect, sync_playwright

PLAYABLE = "rgb(243, 220, 186)"
CELLS = [
    "from awale import Game, Kalah, Side\n"
    "from awale.widget import Board\n"
    "kalah = Board(Kalah(), engine_side=Side.NORTH, seconds=0.2)\n"
    "kalah",
    "oware = Board(Game.from_ogn('FfBeBcDaAb'))\noware",
    "print('moves', [move.pit for move in kalah.game.moves], len(oware.game.moves))",
    "waiting = Board(Kalah(4, 3), engine_side=Side.SOUTH)\nwaiting.game.pop()\nwaiting",
    "Board(Kalah(7, 4, capture='none', relay=True))",
    # With this much time, the review is exact on any machine.
    "import awale._board.session\nawale._board.session._REVIEW_SECONDS = 60\n"
    "Board(Game.from_ogn('1. A {<b>$Too$ slow</b>} (1. B D) a 2. C', Kalah(4, 3)), seconds=60)",
]
SAVED_CELLS = [
    "import awale\nawale.draw([5, 1, 0, 6, 2, 2, 3], [3, 4, 0, 3, 3, 2, 2], 3)",
    "game = awale.Game.from_ogn('1. A a 2. C', awale.Kalah(4, 3))\ngame",
    "game.position",
    "awale.Engine().review(game)",
    "awale.widget.Board(game)",
]


def write_saved_notebooks(folder, kernel):
    """Two copies of a notebook that was run and saved with no widget state, as by default."""
    cells = [nbformat.v4.new_code_cell(source) for source in SAVED_CELLS]
    saved = nbformat.v4.new_notebook(cells=cells, metadata=kernel)
    NotebookClient(saved, store_widget_state=False).execute()
    for name in ("untrusted", "trusted"):
        saved.metadata["title"] = name
        nbformat.write(saved, folder / f"{name}.ipynb")


@pytest.fixture(scope="module")
def notebook_url(chromium, tmp_path_factory):
    tmp_path = tmp_path_factory.mktemp("jupyter")
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    cells = [nbformat.v4.new_code_cell(source) for source in CELLS]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), tmp_path / "board.ipynb")
    folders = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    options = {
        "ip": "127.0.0.1",
        "IdentityProvider.token": secrets.token_hex(),
        "LabApp.expose_app_in_browser": True,
        # These three would otherwise go to the network.
        "LabApp.news_url": None,
        "LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
        "LabApp.extension_manager": "readonly",
    }
    environment = {**os.environ, **{name: str(tmp_path / f".{name}") for name in folders}}
    os.mkdir(environment["JUPYTER_DATA_DIR"])
    server = subprocess.Popen(
        [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"]
        + [f"--{name}={value}" for name, value in options.items()],
        cwd=tmp_path,
        env=environment,
    )
    try:
        write_saved_notebooks(tmp_path, kernel)
        notary = NotebookNotary(data_dir=environment["JUPYTER_DATA_DIR"])
        notary.sign(nbformat.read(tmp_path / "trusted.ipynb", nbformat.NO_CONVERT))
        notary.store.close()
        for _ in range(600):
            # The page that redirects to the server is written after its details.
            if list(tmp_path.glob(".JUPYTER_RUNTIME_DIR/jpserver-*.html")):
                break
            time.sleep(0.1)
        details = json.loads(
            next(tmp_path.glob(".JUPYTER_RUNTIME_DIR/jpserver-*.json")).read_text()
        )
        yield f"{details['url']}lab/tree/board.ipynb?token={details['token']}"
    finally:
        server.terminate()
        server.wait(60)


@pytest.fixture(scope="module")
def lab(chromium, notebook_url):
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 1400, "height": 5000})
        page.goto(notebook_url)
        session = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session"
        page.wait_for_function(f"{session}?.kernel?.status == 'idle'", timeout=120_000)
        yield page
        browser.close()


@pytest.fixture
def page(lab):
    """The notebook, with new boards."""
    run(lab, "notebook:clear-all-cell-outputs")
    expect(lab.locator(".awale")).to_have_count(0)
    run(lab, "notebook:run-all-cells")
    expect(lab.locator(".awale")).to_have_count(5)
    return lab


def run(page, command, **arguments):
    page.evaluate(
        "([name, args]) => { jupyterapp.commands.execute(name, args) }", [command, arguments]
    )


def new_game(board):
    board.get_by_role("button", name="New game").click()
    board.get_by_role("button", name="Play", exact=True).click()


def take_screenshots(page, folder):
    for theme in ("Dark", "Light"):
        run(page, "apputils:change-theme", theme=f"JupyterLab {theme}")
        expect(page.locator("body")).to_have_attribute("data-jp-theme-name", f"JupyterLab {theme}")
        expect(page.locator("#jupyterlab-splash")).to_have_count(0)
        page.screenshot(path=folder / f"{theme}.png")


def test_a_person_plays_in_jupyterlab(page):
    kalah, oware = page.locator(".awale").nth(0), page.locator(".awale").nth(1)
    status, pits = kalah.get_by_role("status"), kalah.locator("svg").get_by_role("button")
    record = oware.get_by_role("status")
    expect(pits).to_have_count(6)
    expect(record).to_have_text("North played b and captured 2 seeds. South to move.")

    kalah.get_by_role("button", name="South, pit C: 4").dblclick()
    expect(status).to_have_text("South played C, earning a replay. South to move.")
    expect(pits).to_have_count(5)
    page.mouse.move(0, 0)
    expect(pits.first.locator("rect").first).to_have_css("stroke", PLAYABLE)
    expect(kalah.get_by_role("button", name="Step forward")).to_be_disabled()

    page.keyboard.press("f")
    expect(status).to_have_text(re.compile(r"^North played [a-f].* South to move\.$"))
    kalah.get_by_role("button", name="Hint").click()
    expect(kalah.locator("svg > rect[stroke-width='6']")).to_have_count(1)

    kalah.get_by_role("button", name="Undo").click()
    expect(status).to_have_text("South played C, earning a replay. South to move.")

    oware.get_by_role("button", name="Step back").click()
    expect(record).to_contain_text("Move 5 of 5. South played A")
    page.keyboard.press("ArrowRight")
    expect(record).not_to_contain_text("Move 5")
    oware.get_by_role("button", name="South, pit C").press("Enter")
    expect(record).to_have_text(re.compile(r"^South played C.* North to move\.$"))

    page.locator(".jp-CodeCell .cm-content").nth(2).click()
    run(page, "notebook:run-cell")
    expect(page.get_by_text("moves [2] 11")).to_be_visible()

    new_game(kalah)
    expect(status).to_have_text("South to move.")


def test_keys_and_repeats(page):
    board = page.locator(".awale").nth(1)
    status, undo = board.get_by_role("status"), board.get_by_role("button", name="Undo")
    for focus in (board, undo, board.get_by_role("button", name="South, pit C")):
        focus.focus()
        page.keyboard.type("xmxy")

    page.keyboard.press("Home")
    for _ in range(8):
        page.keyboard.press("ArrowRight")
    expect(status).to_contain_text("Move 4 of 5. North played a")
    page.keyboard.press("End")

    def assert_moves(count):
        page.keyboard.press("Home")
        expect(status).to_contain_text("Start of the game")
        expect(board.get_by_role("group", name="Moves").get_by_role("button")).to_have_count(count)
        page.keyboard.press("End")
        expect(undo).to_be_enabled()

    # Each repeat comes after the new view, which the kernel would accept it for.
    undo.click()
    expect(status).to_contain_text("North to move")
    undo.dispatch_event("click", {"detail": 2})
    assert_moves(9)
    undo.focus()
    page.keyboard.down("Enter")
    expect(status).to_contain_text("South to move")
    page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    assert_moves(8)

    expect(page.locator(".jp-Cell")).to_have_count(len(CELLS))
    expect(page.locator(".jp-CodeCell")).to_have_count(len(CELLS))
    page.evaluate("jupyterapp.shell.currentWidget.context.model.dirty = true")
    page.keyboard.press("Control+s")
    page.wait_for_function("!jupyterapp.shell.currentWidget.context.model.dirty")


def test_the_engine_waits_after_a_pop_and_sits_at_the_top(page):
    board = page.locator(".awale").nth(2)
    go = board.get_by_role("button", name="Engine, move")
    go.click()
    expect(board.get_by_role("button", name="North, pit")).to_have_count(4)
    expect(go).to_be_hidden()


def test_a_sowing_is_animated_unless_it_is_skipped_or_unwelcome(page):
    board = page.locator(".awale").nth(3)
    status, hand = board.get_by_role("status"), board.locator(".awale-hand")
    # The board's own timers alone stand still, so no animation ends by itself.
    page.evaluate("""() => {
        const real = (window.realTimeout = window.setTimeout);
        const isAnimation = (work) => work.name == "arrive";
        window.setTimeout = (work, ...more) =>
            isAnimation(work) ? ((window.nextFrame = () => work(more[1])), 0) : real(work, ...more);
    }""")
    try:
        board.get_by_role("button", name="South, pit A").click()
        expect(hand).to_have_count(1)
        for seeds, pit in [(4, "A: 0"), (3, "B: 5"), (2, "C: 5")]:
            page.evaluate("nextFrame()")
            expect(board.get_by_role("img", name=f"South, pit {pit}")).to_be_visible()
            expect(hand.locator("circle[stroke]")).to_have_count(seeds)
        board.locator("svg").click()
        expect(hand).to_have_count(0)
        expect(status).to_contain_text("South played A")

        page.emulate_media(reduced_motion="reduce")
        new_game(board)
        board.get_by_role("button", name="South, pit B: 4").click()
        expect(status).to_contain_text("South played B")
    finally:
        page.emulate_media(reduced_motion="no-preference")
        page.evaluate("() => { window.setTimeout = window.realTimeout }")

    board.evaluate("board => board.style.width = '400px'")
    expect(board).to_have_class(re.compile("awale-upright"))
    assert board.evaluate("board => board.scrollWidth") <= 400
    picture = board.locator(".awale-picture > svg")
    width, height = (float(picture.get_attribute(side)) for side in ("width", "height"))
    shown = picture.bounding_box()
    assert shown["height"] == pytest.approx(shown["width"] * height / width, abs=1)


def test_a_coach_studies_a_record(page):
    board = page.locator(".awale").nth(4)
    status, moves = board.get_by_role("status"), board.get_by_role("group", name="Moves")
    expect(moves).to_contain_text("<b>$Too$ slow</b>")
    moves.get_by_role("button", name="D+1").click()
    expect(status).to_contain_text("Variation, move 1. South played B D")

    board.get_by_role("button", name="Review").click()
    board.locator('[data-move="1"]').click()
    expect(status).to_contain_text("That loses 12; B was better")
    expect(moves.locator('[aria-current="true"]')).to_have_text("A??")
    page.keyboard.press("3")
    expect(status).to_contain_text("Variation, move 1. North played d")
    with page.expect_download() as saving:
        board.get_by_role("button", name="Save").click()
    saved = Game.from_ogn(saving.value.path().read_text())
    assert [[letters(line)[:2] for line in saved.variations[at]] for at in (1, 2)] == [
        ["BD"],
        ["d", "bd"],
    ]
    assert saved.marks == {1: "??", 2: "??"}

    board.get_by_role("combobox", name="Opponent").select_option("level 2")
    expect(board.get_by_label("North's name")).to_have_attribute("placeholder", "level 2")
    new_game(board)
    expect(moves).to_be_empty()
    board.get_by_role("button", name="Resign").click()
    expect(status).to_contain_text("South resigned. North wins.")


def test_a_player_sets_up_a_board_and_analyses_it(page, tmp_path):
    oware, board = page.locator(".awale").nth(1), page.locator(".awale").nth(4)
    status, table = board.get_by_role("status"), board.get_by_role("list", name="Lines")
    text = board.get_by_role("textbox", name="FEN or typed board", exact=True)
    board.get_by_role("button", name="Set up").click()
    text.click()
    page.keyboard.type("0 3 3 3 3 dd")
    expect(status).to_contain_text("store in brackets")
    expect(board.get_by_role("button", name="Done")).to_be_disabled()
    expect(page.locator(".jp-Cell")).to_have_count(len(CELLS))
    text.fill("[0] 3 3 3 9\n1 3 4 3 [0]")
    board.get_by_role("img", name="South, pit A: 1").dblclick()
    board.get_by_role("img", name="South, pit C: 4").click(modifiers=["Shift"])
    board.get_by_role("textbox", name="North, pit a").click()
    for key in ["3", *["Tab"] * 5, "7", "Tab"]:
        page.keyboard.press(key)
    expect(text).to_be_focused()
    expect(text).to_have_value("3-3-3-3-3-3-3-3-7-0-S")
    board.get_by_role("textbox", name="South, store").fill("")

    oware.get_by_role("button", name="Analysis").click()
    expect(oware).to_contain_text(re.compile(r"depth \d\d"))
    take_screenshots(page, tmp_path)
    oware.get_by_role("button", name="Agree to end").click()
    expect(oware.get_by_role("status")).to_contain_text("Each player takes their own row")
    oware.get_by_role("button", name="Analysis").click()
    expect(oware.locator(".awale-labels")).to_have_count(0)

    board.get_by_role("button", name="Done").click()
    board.get_by_role("button", name="Analysis").click()
    expect(board.locator(".awale-labels text")).to_have_text(["+6", "+2", "\u22122", "\u22126"])
    expect(table.get_by_role("listitem").first).to_have_text(re.compile(r"\+6BDbAD.*exact"))
    board.get_by_role("button", name="South, pit B").click()
    expect(table).to_contain_text("+6DbAD")


def test_a_pupil_learns_from_a_review(page, tmp_path):
    board = page.locator(".awale").nth(4)
    status, moves = board.get_by_role("status"), board.get_by_role("group", name="Moves")
    expect(page.get_by_text("Run this cell").locator("visible=true")).to_have_count(0)
    board.get_by_role("button", name="Review").click()
    moves.get_by_role("button", name="a??", exact=True).click()
    expect(board.locator(".awale-picture")).to_contain_text("better")

    board.get_by_role("textbox", name="North's name").click()
    page.keyboard.type("<i>Kofi dd")
    board.get_by_role("textbox", name="Comment on 1... a").click()
    page.keyboard.type("Count <u>first")
    board.get_by_role("button", name="Show the better line").click()
    expect(status).to_contain_text("Variation, move 1. North played b")
    expect(moves).to_contain_text("Count <u>first")
    expect(board.get_by_role("button", name="North (<i>Kofi dd), pit").first).to_be_visible()
    expect(board.get_by_role("textbox", name="Comment on 1... b")).to_have_value("")

    board.get_by_role("button", name="Retry my mistakes").click()
    expect(moves).to_be_hidden()
    page.keyboard.press("d")
    expect(status).to_contain_text("D is not good enough")
    board.get_by_role("button", name="Show the answer").click()
    expect(status).to_contain_text("The answer is B")
    board.screenshot(path=tmp_path / "retry.png")
    board.get_by_role("button", name="South, pit B").click(position={"x": 36, "y": 8})
    expect(status).to_contain_text("Well done")
    board.get_by_role("button", name="Back to the game").click()
    expect(moves).to_be_visible()


def test_save_clicks_a_link_that_vs_code_can_read(page):
    """VS Code listens on the body, and fetches a Blob after the click."""
    page.evaluate("""() => document.body.addEventListener("click", function save(event) {
        if (!event.target.href?.startsWith("blob:")) return;
        event.preventDefault();
        document.body.removeEventListener("click", save);
        setTimeout(async () => (window.saved = await (await fetch(event.target.href)).text()), 100);
    })""")
    page.locator(".awale").nth(1).get_by_role("button", name="Save").click()
    saved = page.wait_for_function("window.saved").json_value()
    assert letters(Game.from_ogn(saved)) == "FfBeBcDaAb"


def test_the_focus_stays_on_a_board_in_a_shadow_root(page):
    """marimo puts each widget in one."""
    board = page.locator(".awale").nth(1)
    board.evaluate("""board => {
        const host = board.parentNode.appendChild(document.createElement("div"));
        host.attachShadow({ mode: "open" }).append(board);
    }""")
    board = page.locator(".awale").filter(has=page.locator(".awale-title", has_text="Oware"))
    board.get_by_role("button", name="South, pit C").press("Enter")
    expect(board.get_by_role("status")).to_contain_text("South played C")
    expect(board).to_be_focused()


@pytest.mark.parametrize("name", ["untrusted", "trusted"])
def test_a_saved_notebook_shows_its_pictures(lab, name, tmp_path):
    run(lab, "docmanager:open", path=f"{name}.ipynb")
    notebook = lab.get_by_role("tabpanel", name=f"{name}.ipynb", exact=True)
    try:
        images = notebook.locator(".jp-OutputArea img").locator("visible=true")
        expect(images).to_have_count(len(SAVED_CELLS))
        for image in images.all():
            expect(image).not_to_have_js_property("naturalWidth", 0)
        expect(notebook.locator(".jp-mod-trusted img")).to_have_count(5 * (name == "trusted"))
        expect(notebook).not_to_contain_text("<svg")
        notebook.screenshot(path=tmp_path / "saved.png")
    finally:
        run(lab, "docmanager:open", path="board.ipynb")
