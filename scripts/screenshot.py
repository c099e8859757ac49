"""Makes the README's picture of the page, from example/ in a throwaway home: python -m scripts.screenshot"""

import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

from bench.harness import REPOSITORY, Bench, throwaway
from bench.page import serving

PICTURE = REPOSITORY / "docs/page.png"
_SAVED = (
    "Never run the database migrations by hand on staging; the deploy script runs them.",
    "Always run the database migrations by hand on staging; the deploy script no longer runs them.",
    "Each worker holds one connection, and migrations need two more. A bigger pool only moves the queue into Postgres.",
)


def fill(bench: Bench) -> Path:
    """The example project after a little work in it, with the daemon running."""
    shop = bench.root / "user/shop"
    shutil.copytree(REPOSITORY / "example/echoes", shop / ".rune/echoes")
    shutil.copy(REPOSITORY / "example/shop-AGENTS.md", shop / "AGENTS.md")
    bench.start(shop)
    bench.ask("run.once", paths=[])
    for text in _SAVED:
        bench.ask("save", project=shop, content=text)
    [pipe] = bench.ask("search", project=shop, query="pipefail")["results"]
    bench.ask("verdict.request", project=shop, id=pipe["id"], reason="It bit us again today.")
    for event in ("pre-tool-use", "post-tool-use"):
        bench.ask("hook.event", event=event, project=shop, session="example", command="pip install httpx")
    bench.ask("run.once", paths=[])
    return shop


def main() -> None:
    with throwaway() as bench, sync_playwright() as playwright, serving(bench, fill(bench)) as url:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 560}, device_scale_factor=1.5)
        page.goto(url)
        page.get_by_role("link", name="Review", exact=True).click()
        page.get_by_role("button", name="Accept").wait_for()
        assert bench.root.name not in page.inner_text("body"), "the picture would show a path of this machine"
        page.screenshot(path=PICTURE)
    print(PICTURE)


if __name__ == "__main__":
    main()
