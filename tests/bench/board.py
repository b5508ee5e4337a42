"""Times `awale board` in Chromium: python tests/bench/board.py

A click is timed in the page, until the frame that shows its result, while an analysis runs.
"""

import random
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

sys.path.append(str(Path(__file__).parent.parent))

from awale import Oware, write_games
from samples import random_game
from serving import serving
from timing import report

CLICK = """() => new Promise((done) => {
    const start = performance.now(), picture = document.querySelector(".awale-picture");
    const drawn = () => setTimeout(() => done(performance.now() - start));
    const watch = new MutationObserver(() => (watch.disconnect(), requestAnimationFrame(drawn)));
    watch.observe(picture, { childList: true });
    const pit = picture.querySelector("[role=button]");
    pit.dispatchEvent(new MouseEvent("click", { bubbles: true }));
})"""


def start_seconds(page, folder, *arguments):
    start = time.perf_counter()
    with serving(folder, *arguments) as server:
        page.goto(server.address)
        page.wait_for_selector(".awale-picture [data-row]")
        return time.perf_counter() - start


def click_times(page, folder, *arguments):
    with serving(folder, *arguments) as server:
        page.goto(server.address)
        page.get_by_role("button", name="New game").click()
        page.locator("[name=opponent]").select_option("two players")
        page.get_by_role("button", name="Play", exact=True).click()
        page.get_by_role("button", name="Analysis").click()
        for _ in range(20):
            page.wait_for_selector(".awale-labels")
            time.sleep(1)
            yield page.evaluate(CLICK)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        rng = random.Random(0)
        write_games(Path(folder, "club.ogn"), (random_game(rng, Oware()) for _ in range(1000)))
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        for what, *arguments in [
            ("Kalah", "--rules", "Kalah seeds=6"),
            ("Oware", "--rules", "Oware"),
            ("Oware, with a file of 1,000 games", "club.ogn"),
        ]:
            seconds = statistics.median(start_seconds(page, folder, *arguments) for _ in range(9))
            report(f"{what}, from the command to the board", seconds, at_most=2, unit=" s")
            times = list(click_times(page, folder, *arguments))
            what = f"{what}, a click (at worst {max(times):.0f} ms)"
            report(what, statistics.median(times), at_most=100, unit=" ms")
