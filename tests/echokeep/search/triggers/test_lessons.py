import pytest

from echokeep.model.triggers import Trigger
from echokeep.search.embedding import embed_batch
from echokeep.search.triggers import library
from echokeep.search.triggers.lessons import lessons_for
from echokeep.search.triggers.library import Library
from echokeep.search.triggers.moment import Moment
from echokeep.store import projects, triggers
from tests.support.sandbox import echoes, entry, wait_until, write

RULES = """# Shop

A web shop in Python. `shop/api/` holds the HTTP layer.

- Never run `pip install`; use `uv add`.
- Always use pnpm for the front end.
- Run the tests with `just test`.
- Update the changelog before opening a pull request.
- Never read `.env.production`.
- Do not edit `shop/client/generated/`; run `just client`.
- Use `clock.now()` instead of `datetime.utcnow()`.
- Never log passwords or API keys.
- Refunds must go through the ledger service, never straight to the payment provider.
- If Alembic reports multiple heads, merge them with `just heads`.
"""


def command(line):
    return Moment("command", command=line)


def edit(path, text):
    return Moment("edit", paths=(path,), text=text)


NEEDED = [
    (command("cd api && sudo pip install httpx"), "uv add"),
    (command("npm install left-pad"), "pnpm"),
    (command("pytest -x"), "just test"),
    (command("gh pr create --fill"), "changelog"),
    (command("cat .env.production"), "Never read"),
    (command("sed -i s/a/b/ shop/client/generated/api.py"), "just client"),
    (edit("shop/client/generated/api.py", "x = 1"), "just client"),
    (edit("shop/orders.py", "order.at = datetime.utcnow()"), "clock.now"),
    (edit("shop/login.py", 'logger.info("login %s", password)'), "Never log"),
    (Moment("read", paths=("shop/client/generated/api.py",)), "just client"),
    (Moment("prompt", prompt="refund the order by calling the payment provider"), "ledger"),
    (Moment("failure", command="alembic upgrade head", error="Multiple head revisions are present"), "just heads"),
]
ORDINARY = [
    command("git status"),
    command('git commit -m "drop pip install"'),
    command("grep -rn 'pip install' docs"),
    command("uv add httpx"),
    command("just test"),
    edit("shop/orders.py", "total = sum(line.price for line in lines)"),
    edit("shop/api/cart.py", "items.sort()"),
    Moment("read", paths=("shop/api/cart.py",)),
    Moment("prompt", prompt="thanks, go ahead"),
    Moment("prompt", prompt="where is the cart stored?"),
    Moment("failure", command="cat x", error="cat: x: No such file or directory"),
]


@pytest.fixture
def told(app, call, project):
    def told(moment, **options):
        app.catch_up()
        with app.store.read() as db:
            scope = [projects.id_at(db, project), projects.GLOBAL]
        return lessons_for(app, scope, moment, **options)

    return told


def check_the_shop(told):
    assert [wanted for moment, wanted in NEEDED if wanted not in "".join(each.quote for each in told(moment)[:1])] == []
    assert [(moment, each.quote) for moment in ORDINARY for each in told(moment)] == []


def test_rules_arrive_when_needed_and_not_otherwise(project, told):
    write(project / "AGENTS.md", RULES)
    check_the_shop(told)


def test_the_same_with_the_model(model, app, project, told):
    write(project / "AGENTS.md", RULES)
    app.catch_up()
    while embed_batch(app, wait=60):
        pass
    check_the_shop(told)


def test_a_single_saved_lesson_arrives_and_says_why(call, project, told):
    call("save", project=project, content="Never use `git stash`: the stashes get lost.")
    [match] = told(command("git stash && git pull"))
    assert (match.trigger, match.why, match.stated) == ("command:git stash", "it forbids `git stash`", False)
    assert told(command("git status")) == []


@pytest.mark.parametrize("line", ["npm install left-pad", "cargo install ripgrep", "gem install rails"])
def test_a_rule_about_one_tool_is_not_told_for_the_same_verb_in_another_language(project, told, line):
    write(project / "AGENTS.md", RULES)
    assert [match.quote for match in told(command(line)) if "pip" in match.quote] == []


@pytest.mark.parametrize(
    ("rule", "line"),
    [
        ("Always use pnpm for the front end.", "npm install left-pad"),
        ("Use pnpm.", "yarn add left-pad"),
        ("We use uv for Python packages.", "pip install httpx"),
    ],
)
def test_the_choice_of_a_tool_is_told_at_its_rival(project, told, rule, line):
    write(project / "AGENTS.md", f"- {rule}\n")
    assert [match.quote for match in told(command(line))] == [f"- {rule}"]


def test_a_rule_stays_in_its_folder(project, told):
    write(project / "web/AGENTS.md", "- Never use `console.log`.\n")
    assert told(edit("web/app.js", "console.log(x)")) and not told(edit("tools/build.js", "console.log(x)"))


def test_a_stated_trigger_fires_first_even_at_a_command_that_only_reads(project, told):
    write(project / "AGENTS.md", "- Never run `ls -R`.\n- The walrus sleeps.\n  **When**: `command:ls`\n")
    assert [match.stated for match in told(command("ls -R"))] == [True, False]


@pytest.mark.parametrize(
    ("trigger", "moment"),
    [
        ("command:npm i --save-dev", command("npm install -D x")),
        ("command:./scripts/deploy.sh ./prod", command("scripts/deploy.sh prod")),
        ("command:HUSKY=0", command("HUSKY=0 git commit")),
        ("path:./src/**/*.{ts,tsx}", edit("src/a/b.tsx", "")),
        ("path:*.lock", command("echo > uv.lock")),
        ("text:Straße  *  END", edit("a", "STRASSE to the\nend")),
        ("error:ECONN*", Moment("failure", error="connect ECONNREFUSED")),
    ],
)
def test_the_index_finds_every_kind_of_stated_trigger(project, told, trigger, moment):
    write(echoes(project), entry("Walrus", f"It sleeps.\n**When**: `{trigger}`"))
    assert [match.stated for match in told(moment)] == [True]


def test_the_index_follows_edits_removals_and_returns(project, told):
    def says(line):
        return [match.quote for match in told(command(line))]

    for forbidden, allowed in (("git stash", "make dist"), ("make dist", "git stash")) * 15:
        write(echoes(project), entry("Careful", f"Never run `{forbidden}`."))
        assert (says(forbidden), says(allowed)) == ([f"Never run `{forbidden}`."], [])
    write(echoes(project), entry("Careful", "It sleeps.\n**When**: command:zig"))
    assert says("zig") and not says("make dist")
    write(echoes(project), entry("Careful", "It sleeps."))
    assert not says("zig")


def test_a_rejected_lesson_stops_at_once(call, project, told):
    write(echoes(project), entry("Careful", "Never run `git stash`.\n**When**: command:git stash"))
    [match] = told(command("git stash"))
    call("verdict.give", reason="outdated", project=project, id=match.entry.id, kind="rejected", confirmed_by="--yes")
    assert told(command("git stash")) == []


def test_near_copies_are_one_lesson_also_once_it_was_told(project, told):
    write(project / "AGENTS.md", "- Never run `git stash` in this repository, since stashes get lost.\n")
    write(echoes(project), entry("Stash", "Never run `git stash` in the repository: stashes get lost!"))
    [match] = told(command("git stash"))
    assert told(command("git stash"), seen={match.hash}) == []


def test_a_trigger_that_was_marked_wrong_goes_quiet_and_the_others_stay(app, project, told):
    write(project / "AGENTS.md", "- Never run `git stash` or `git clean`.\n")
    [match] = told(command("git stash"))
    with app.store.write() as db:
        triggers.add(db, match.pk, Trigger("command", "git stash"), made_by="person", at=app.timestamp(), quiet=True)
    assert told(command("git stash -u")) == [] and told(command("git clean"))
    [miss] = told(command("git stash"), misses=True)
    assert not miss.fires and miss.why.endswith("marked wrong")


def test_a_narrow_miss_says_what_spoke_against_it_and_repeats_nothing_of_the_prompt(project, told):
    write(project / "AGENTS.md", RULES)
    miss = told(Moment("prompt", prompt="where is the ledger_hunter2 for refunds?"), misses=True)[0]
    assert not miss.fires and "ledger" in miss.quote and miss.why.endswith("only asks a question")
    assert "hunter" not in miss.why + miss.trigger


def test_a_large_project_answers_at_once_and_is_read_to_the_end(app, project, told, monkeypatch):
    monkeypatch.setattr(library, "_AT_ONCE", 200)
    notes = "".join(entry(f"Note {number}", f"Nothing about number {number}.") for number in range(200))
    write(echoes(project), entry("Old", "Never run `git stash`.") + entry("Said", "Hm.\n**When**: command:zig") + notes)
    assert told(command("zig"))
    wait_until(lambda: Library.of(app).is_complete)
    assert told(command("git stash"))


def test_an_index_that_was_dropped_is_made_again(app, project, told, monkeypatch):
    write(project / "AGENTS.md", RULES)
    before = told(command("pip install x"))
    monkeypatch.setattr(library, "IDLE_SECONDS", -1)
    Library.of(app).drop_if_idle()
    assert told(command("pip install x")) == before != []
