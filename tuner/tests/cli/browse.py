"""Opens the reports in this folder in headless Chromium, on a desk and on a dark phone."""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

MEN = "[...document.querySelectorAll('#squares use')].map(it => it.outerHTML).join()"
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
