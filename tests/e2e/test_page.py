"""Each screen's job, in a real browser against a real daemon. The tests share both, and each has its own project."""

import re
import shutil
from datetime import UTC, datetime
from itertools import count

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.page import serving
from tests.support.sandbox import Sandbox, commit_all, echoes, entry, skip_without, wait_until, write
from tests.support.transcripts import Transcript

PATIENCE_MS = 60_000
OLD = "Never run the database migrations by hand on staging."
NEW = "Always run the database migrations by hand on staging."
_numbers = count(1)
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or skip_without("chromium")
    box = Sandbox(tmp_path_factory.mktemp("page") / "box")
    try:
        box.start(box.project)
        with serving(box, "--no-open") as url, sync_playwright() as playwright:
            yield box, url, playwright.chromium.launch(executable_path=chromium, env=box.env)
    finally:
        box.close()


class Person:
    """At the page, in a new project."""

    def __init__(self, box, url, page):
        self.box, self.page, self._url = box, page, url
        self.project = box.root / f"shop{next(_numbers)}"
        self.project.mkdir()
        self.index()

    def index(self):
        self.box.ask("project.add", paths=[self.project])

    def ask(self, operation, **arguments):
        return self.box.ask(operation, project=self.project, **arguments)

    def save(self, content, **more):
        return self.ask("save", content=content, **more)["id"]

    def shown(self, entry_id):
        return self.ask("show", id=entry_id, record=False)

    def before(self, command, session="one"):
        return self.ask("hook.event", event="pre-tool-use", session=f"{self.project.name}/{session}", command=command)

    def open(self, path=""):
        self.page.goto(self._url)
        link = self.page.locator(".menu a", has_text=re.compile(rf"^{self.project.name}\D"))
        self.page.goto(self._url.partition("/?")[0] + link.get_attribute("href") + path)

    def click(self, name):
        named = {"name": re.compile(rf"^{re.escape(name)}( .)?$")}
        with self.page.expect_navigation():
            self.page.get_by_role("button", **named).or_(self.page.get_by_role("link", **named)).first.click()

    def press(self, *keys):
        """The last key leads to another page."""
        with self.page.expect_navigation():
            for key in keys:
                self.page.keyboard.press(key)

    def sees(self, text, where="main"):
        expect(self.page.locator(where)).to_contain_text(text)


@pytest.fixture
def person(shared):
    """No test may cause an error in a script, a breach of the policy, a dialog or a request to another host."""
    box, url, browser = shared
    with browser.new_context() as context:
        context.set_default_timeout(PATIENCE_MS)
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        page.on("request", lambda sent: sent.url.startswith(url.partition("?")[0]) or faults.append(sent.url))
        yield Person(box, url, page)
        assert faults == []


def test_overview_leads_a_new_user_and_then_shows_health_charts_and_the_log(person):
    page = person.page
    person.open()
    person.sees("Give it something to remember")
    person.sees("Connect your agents")

    person.save("Add packages with uv.", when=["command:pip install"])
    person.before("pip install httpx")
    write(echoes(person.project), entry("Staging", "Use postgres://shop:hunter2secret@staging.invalid/shop"))
    person.click("Check now")
    expect(page.get_by_text("What to do next")).to_have_count(0)
    expect(page.locator(".finding", has_text="SECRET_IN_FILE").first).to_contain_text("Revoke the secret")
    expect(page.get_by_role("img", name=re.compile(r"^Deliveries in each week .*0, 1$"))).to_be_visible()
    page.locator("summary", has_text="Jobs").click()
    person.click("Run decay now")
    person.sees("has run", "#outcome")

    page.get_by_label("Event name").fill("observation")
    page.get_by_label("This project only").check()
    expect(page.locator("#log")).not_to_contain_text("job.finished")
    write(echoes(person.project, "latecomer"), entry("Written while the page is open"))
    person.sees("latecomer/MEMORY.md", "#log")


def test_a_suggestion_is_compared_accepted_dismissed_and_undone_from_the_keyboard(person):
    old, new = person.save(OLD), person.save(NEW)
    person.open()
    person.press("g", "r")
    expect(person.page.locator(".text mark")).to_have_text(["Always", "Never"])

    person.press("a")
    person.sees("Nothing to review")
    assert person.shown(old)["state"] == "superseded"
    decision = next(each for each in person.shown(old)["history"] if each["action"] == "suggestion")
    assert (decision["actor"], decision["note"].endswith("confirmed by page")) == ("tester", True)
    person.press("u")
    person.press("2")
    assert [person.shown(each)["state"] for each in (old, new)] == ["active", "superseded"]
    person.press("u")
    person.press("d")
    person.click("Dismissed")
    person.click("Undo")
    person.sees("A newer entry says otherwise", ".question")
    assert [person.shown(each)["state"] for each in (old, new)] == ["active", "active"]


def test_requests_contradictions_and_stale_entries_are_decided_and_undone_in_turn(person):
    write(person.project / "billing.py", "def charge():\n    pass\n")
    commit_all(person.project)
    texts = ("Walruses deploy on Fridays.", "Tabs are best.", "Lunch is at noon.", "Refunds start in `billing.py`.")
    asked, right, wrong, stale = map(person.save, texts)
    person.ask("verdict.request", id=asked, reason="It helped twice.")
    person.ask("link", source=right, target=wrong, kind="contradicts")
    person.ask("stale.list")
    (person.project / "billing.py").unlink()
    commit_all(person.project)
    wait_until(lambda: person.ask("stale.list")["entries"])

    def states():
        entries = map(person.shown, (asked, right, wrong, stale))
        return ["verified" if each["verified"] else each["state"] for each in entries]

    person.open("/review")
    person.sees("It helped twice.", ".question")
    person.press("j")
    person.sees("2 of 3")
    for key in "ka1r":
        person.press(key)
    assert states() == ["verified", "verified", "rejected", "deprecated"]
    for key in "uuu":
        person.press(key)
    assert states() == ["active"] * 4
    person.sees("1 of 3")
    for key in "dda":
        person.press(key)
    person.sees("Nothing to review")
    assert (states(), person.shown(stale)["stale"]) == (["active"] * 4, None)


def test_a_text_that_changed_behind_the_page_is_not_verified(person):
    saved = person.save("Walruses deploy on Fridays.")
    person.open(f"/entries/{saved}")
    person.ask("edit", id=saved, content="Walruses deploy whenever they like.")
    person.press("v")
    person.sees("has changed since it was shown", "#outcome")
    assert not person.shown(saved)["verified"]


def test_memory_is_searched_as_you_type_filtered_and_paged_and_the_back_button_works(person):
    page, rows = person.page, person.page.locator("#results .item")
    write(echoes(person.project), "".join(entry(f"Note {number}", tier="Etched") for number in range(30)))
    write(person.project / "AGENTS.md", "# Rules\n\n- Run migrations on staging first.\n")
    person.index()
    person.open("/memory")
    expect(rows).to_have_count(25)
    person.press("]")
    expect(rows).to_have_count(6)

    page.keyboard.press("/")
    page.keyboard.type("migrati")
    expect(rows.locator("mark")).to_have_text(["migrations"])
    person.press("ArrowDown", "Enter")
    person.sees("AGENTS.md:3")
    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value("migrati")
    expect(rows).to_have_count(1)
    page.get_by_label("Source").select_option("Agents' notes")
    person.sees("Nothing matches")
    page.go_back()
    expect(rows).to_have_count(1)
    expect(page.get_by_label("Source")).to_have_value("")
    page.get_by_role("searchbox").press("Enter")
    expect(rows.locator("a")).to_be_focused()
    assert "closely=1" in page.url
    page.get_by_role("searchbox").fill("long " * 1000)
    person.sees("A query holds at most")
    assert "closely" not in page.url


def test_an_entry_is_saved_edited_guarded_tried_rejected_and_erased(person):
    page = person.page
    person.open("/memory")
    person.press("n")
    page.get_by_label("Text").fill("Add packages with **uv**.\nThe lock file must know.")
    page.get_by_label("Pattern").fill("pip install")
    person.click("Save")
    expect(page.locator(".prose strong")).to_have_text("uv")
    [saved] = [each["id"] for each in person.ask("list")["entries"]]
    assert person.shown(saved)["origin"] == "human"

    person.press("e")
    page.get_by_label("Text").fill("My own words.")
    person.ask("edit", id=saved, content="Somebody else's words.")
    person.click("Save")
    person.sees("Somebody else's words.")
    expect(page.get_by_label("Text")).to_have_value("My own words.")
    page.get_by_label("Text").fill("Use uv.\nNever pip.")
    person.click("Save")
    assert b"Use uv.\nNever pip." in echoes(person.project, "saved").read_bytes()

    page.get_by_label("Pattern").fill("easy_install")
    person.click("Add trigger")
    page.get_by_label("Always stop").check()
    person.click("Set guard")
    assert "Use uv." in person.before("easy_install httpx")["denial"]
    person.click("Try a command")
    page.get_by_role("searchbox").fill("cd api && pip install httpx")
    person.sees("It would be stopped")
    person.click("Guards")
    person.press("j", "Enter")

    person.click("Reject…")
    page.keyboard.type("We use poetry")
    person.press("Enter")
    person.sees("We use poetry; confirmed on the page")
    assert person.shown(saved)["state"] == "rejected"
    person.click("Erase…")
    person.click("Erase")
    person.sees("still holds it", "#outcome")
    assert person.ask("browse", retired=True)["total"] == 0


def test_a_session_shows_what_it_was_told_takes_feedback_and_has_its_history(person):
    page = person.page
    person.open("/sessions/history")
    person.sees("History is off")
    saved = person.save("Add packages with uv.", when=["command:pip install"])
    transcript = Transcript(person.box, datetime.now(UTC), folder=person.project)
    transcript.ask("Add the walrus client").run("pip install walrus", "No such package")
    person.ask("hook.event", event="pre-tool-use", session=transcript.session, command="pip install walrus")
    person.ask("history.on")

    person.press("g", "s")
    person.click("Add the walrus client")
    for text in ("pip install walrus", "Add packages with uv.", "Why: "):
        person.sees(text, ".timeline")
    for mark in ("Helpful", "Wrong"):
        person.click(mark)
        expect(page.get_by_role("button", pressed=True)).to_have_text(mark)
        assert person.shown(saved)["deliveries"][mark.lower()] == 1
    person.click("Conversation")
    person.sees("No such package")
    person.open("/sessions/history")
    page.get_by_role("searchbox").fill("client")
    expect(page.locator("#results mark")).to_have_text(["client"])
    person.press("ArrowDown", "Enter")
    person.sees("Add the walrus client", ".turn:target")


def every_screen(person, text):
    """Puts the text wherever a screen shows one, and visits each."""
    saved = person.save(f"{OLD} {text}", title=text[:100].replace("\n", " "), when=["command:deploy"], tags=["<i>"])
    person.save(f"{NEW} {text}")
    person.ask("triggers", id=saved, add=["command:deploy <marquee>"])
    person.ask("verdict.request", id=saved, reason=text)
    transcript = Transcript(person.box, datetime.now(UTC), folder=person.project, branch="<marquee>")
    transcript.ask(f"Deploy {text}").answer(text).run(text, text)
    person.ask("hook.event", event="pre-tool-use", session=transcript.session, command=f"deploy; {text}")
    person.ask("guards.set", id=saved, mode="once", confirmed_by="--yes")
    person.ask("history.on")
    person.open()
    home = person.page.url
    for path in (
        *(f"/review/{each['key']}" for each in person.ask("questions")["questions"]),
        *(f"/memory{view}" for view in ("", "?q=staging+<marquee>", "/guards", "/try?q=deploy")),
        *(f"/entries/{saved}{view}" for view in ("", "/edit", "/confirm?verdict=rejected")),
        *(f"/sessions{view}" for view in ("", "/history", "/history?q=deploy")),
        *(f"/sessions/{view}?id={transcript.session}" for view in ("told", "conversation")),
        "",
    ):
        assert person.page.goto(home + path).status == 200, path
        yield path


def test_a_hostile_text_stays_text_on_every_screen(person):
    hostile = (
        '"></textarea></title><marquee>x</marquee><script>alert(1)</script><img src=/x onerror=alert(2)>'
        " ![i](/x.png) [l](javascript:alert(3))\n\n<iframe src=/x></iframe><style>*{color:red}</style>"
    )
    for path in every_screen(person, hostile):
        effects = "marquee, i, img, iframe, style, body script, [onerror], [href^=javascript]"
        assert person.page.locator(effects).count() == 0, path
        assert not path or "<marquee>" in person.page.text_content("main"), path


def test_every_screen_fits_a_narrow_window_even_with_long_words(person):
    person.page.set_viewport_size({"width": 360, "height": 700})
    for path in every_screen(person, "unbroken" * 40):
        assert person.page.evaluate("document.documentElement.scrollWidth") <= 360, path


def test_projects_and_themes_are_switched_and_errors_are_explained(person):
    page = person.page
    person.save("Walruses deploy on Fridays.")
    person.open("/memory")
    page.keyboard.press("p")
    with page.expect_navigation():
        page.locator(".menu a", has_text=re.compile("^project")).click()
    person.sees("Nothing is remembered yet")
    page.go_back()
    person.sees("Walruses")

    def ground():
        return page.evaluate("getComputedStyle(document.body).backgroundColor")

    light = ground()
    page.emulate_media(color_scheme="dark")
    assert ground() != light
    page.get_by_label("Light or dark").click()
    page.reload()
    assert ground() == light

    page.context.set_offline(True)
    page.get_by_role("searchbox").fill("walrus")
    expect(page.get_by_text("The page cannot reach echokeep")).to_be_visible()
    page.context.set_offline(False)
    person.open("/entries/ffffffff")
    person.sees("No entry has the id")
    page.context.clear_cookies()
    page.reload()
    person.sees("This page needs its key")
