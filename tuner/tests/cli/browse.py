"""Opens the reports in this folder in headless Chromium, on a desk and on a dark phone."""

import shutil
import sys
from pathlib import Path
from xml.etree import ElementTree

import chess
from playwright.sync_api import sync_playwright

MEN = "[...document.querySelectorAll('#squares use')].map(it => it.outerHTML).join()"
CUT_OFF = """[...document.querySelectorAll('td, th')].filter(it =>
    it.getBoundingClientRect().right > innerWidth || it.scrollWidth > it.clientWidth + 1).length"""
hostile = Path("run/report.html")
chromium = shutil.which("chromium")
assert chromium, "Chromium is not on the PATH"

with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=chromium)
    faults = []
    for width, scheme, paper in [(1100, "light", "rgb(255"), (360, "dark", "rgb(20")]:
        page = browser.new_page(viewport={"width": width, "height": 800}, color_scheme=scheme)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda it: it.url.startswith("file:") or faults.append(it.url))
        for file in [*Path().glob("*.html"), hostile]:
            page.goto(file.resolve().as_uri())
            assert page.locator(".finding").first.inner_text().endswith("."), file
            assert page.evaluate("document.documentElement.scrollWidth") <= width, file
            assert page.evaluate("getComputedStyle(document.body).backgroundColor").startswith(
                paper
            )
            assert page.evaluate(CUT_OFF) == 0, file
            assert "NaN" not in page.content() and not faults, (file, faults)

        assert sys.argv[1] in page.locator(".finding").inner_text()
        assert sys.argv[1] in page.locator("#game").inner_text()
        assert page.locator("svg.narrow").first.is_visible() == (width < 500)
        start = page.evaluate(MEN)
        page.click("#next")
        assert start and page.evaluate(MEN) != start
        page.keyboard.press("ArrowLeft")
        assert page.evaluate(MEN) == start
        page.click("#scores")
        assert page.evaluate(MEN) != start and not faults, faults
        page.locator("#moves a").nth(2).click()
        assert page.locator("#moves .current").inner_text() in page.locator("#move").inner_text()
        board = chess.Board(page.locator("#fen").inner_text())
        assert len(board.piece_map()) == page.locator("#squares use").count()
        assert page.locator("#coordinates").text_content() == "abcdefgh12345678"
        with page.expect_download() as saved:
            page.locator(".save").first.click()
        assert ElementTree.parse(saved.value.path()).getroot().tag.endswith("}svg")
