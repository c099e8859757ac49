"""Who gets into the page, with no daemon running."""

import re
from urllib.parse import urlencode

import psutil

from tests.support.page import Client, serving
from tests.support.sandbox import wait_until, write


def test_only_this_runs_key_from_this_origin_gets_in_and_no_daemon_is_needed(sandbox, project):
    write(project / "AGENTS.md", "# Rules\n\n- Never feed the walrus.\n")
    with serving(sandbox, "--no-open") as url, serving(sandbox, "--no-open") as other_url:
        client, other = Client(url), Client(other_url)
        listening = {
            each.laddr.ip
            for child in psutil.Process().children()
            for each in child.net_connections()
            if each.laddr.port == client.url.port
        }
        assert listening == {"127.0.0.1"}
        other.enter()
        for path in ("/", "/log", "/?key=", "/?key=%C3%A9", f"/?{other.url.query}"):
            assert client.ask(path, **other.headers).status == 403

        entered = client.enter()
        assert (entered.status, entered.getheader("Location")) == (303, "/")
        assert {"HttpOnly", "SameSite=strict"} <= set(entered.getheader("Set-Cookie").split("; "))
        assert client.url.query.partition("=")[2] not in client.headers["Cookie"]
        welcome = client.ask("/")
        assert "Welcome to echokeep" in welcome.text
        assert welcome.getheader("Content-Security-Policy").startswith("default-src 'none'; script-src 'self';")

        form = {"folder": project}
        assert client.ask("/", Host=f"example.invalid:{client.url.port}").status == 403
        assert client.ask("/", Origin=other.origin).status == 403
        for headers in ({}, {"Origin": "null"}, {"Origin": other.origin}, {"Origin": client.origin, "Cookie": ""}):
            assert client.ask("/projects", form, **headers).status == 403
        client.ask(f"/projects?{urlencode(form)}")
        assert "Welcome to echokeep" in client.ask("/").text

        home = client.ask("/projects", form, Origin=client.origin).getheader("Location").partition("?")[0]
        assert "Start the daemon" in client.ask(home).text
        [entry] = re.findall(r'href="([^"]*/entries/\w+)"', client.ask(f"{home}/memory?q=walr").text)
        assert "Never feed the walrus" in client.ask(entry).text
        assert client.ask(f"{entry}/verdict?verdict=verified").status == 405

        # The page holds no lock between requests, and looking at an entry is no use of it.
        [listed] = sandbox.json("list")["entries"]
        assert (listed["verified"], listed["access_count"]) == (False, 0)
        assert sandbox.json("ui", "--no-open", "--port", client.url.port, code=1)["error"]["code"] == "PORT_UNAVAILABLE"


def test_the_browsers_command_line_holds_a_key_that_works_once(sandbox):
    opened = sandbox.root / "opened"
    browser = write(sandbox.root / "browser", f'#!/bin/sh\necho "$1" >"{opened}"\n')
    browser.chmod(0o755)
    sandbox.env["BROWSER"] = str(browser)
    with serving(sandbox) as url:
        given = wait_until(lambda: opened.exists() and opened.read_text().strip())
        assert [Client(each).enter().status for each in (given, given, url, url)] == [303, 403, 303, 303]
