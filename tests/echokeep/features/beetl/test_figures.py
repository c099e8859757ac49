"""`global report` and `blame`."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from echokeep.features.beetl.blame import chains
from tests.support.beetl import session
from tests.support.sandbox import write


@pytest.fixture
def two_apps(layer):
    """Mirrors of two projects with one folder name and the same ids."""

    def summary(key, category, author, **more):
        return {"id": key, "title": f"Bug {key}", "type": "bug", "status": "resolved", "category": category,
                "attribution": {"authors": [author]}, **more}  # fmt: skip

    agent = {"kind": "agent", "name": "claude-code"}
    mirrors = {
        "app-1": [summary("1", "race", "dev-a", surface="auth"),
                  summary("2", "Race", "dev-b", refixOf="1", reporter=agent)],
        "app-2": [summary("1", "race", "dev-c", status="open"), summary("2", "config", "dev-a", type="regression")],
    }  # fmt: skip
    for slug, sessions in mirrors.items():
        document = {"version": 1, "slug": slug, "path": f"/{slug}/app", "sessions": sessions}
        write(layer.folder / "mirror" / slug / "sessions.json", json.dumps(document))


def test_the_report_snapshot(two_apps, call):
    both = ["app-1", "app-2"]
    assert call("global.report") == {
        "categories": [
            {"name": "race", "count": 3, "projects": both},
            {"name": "config", "count": 1, "projects": ["app-2"]},
        ],
        "types": [
            {"name": "bug", "count": 3, "projects": both},
            {"name": "regression", "count": 1, "projects": ["app-2"]},
        ],
        "surfaces": [{"name": "auth", "count": 1, "projects": ["app-1"]}],
        "refixCount": 1,
        "projects": [
            {"slug": "app-1", "path": "/app-1/app", "sessions": 2, "open": 0, "finished": 2, "refixCount": 1,
             "topCategory": "race"},
            {"slug": "app-2", "path": "/app-2/app", "sessions": 2, "open": 1, "finished": 1, "refixCount": 0,
             "topCategory": "config"},
        ],
        "warnings": [],
    }  # fmt: skip


def test_the_report_warns_of_all_that_it_leaves_out(two_apps, call, layer):
    write(layer.folder / "mirror/app-2/sessions.json", '{"version": 2}')
    layer.register({"gone": {"path": "/gone"}})
    report = call("global.report")
    assert [warning["code"] for warning in report["warnings"]] == ["GLOBAL_MIRROR_CORRUPT", "GLOBAL_MIRROR_MISSING"]
    assert [project["slug"] for project in report["projects"]] == ["app-1"]


def test_blame_across_projects(two_apps, call, project):
    reply = call("blame", project=project, everywhere=True)
    assert [(row["name"], row["ids"], row["open"], row["refixes"], row["refixed"]) for row in reply["authors"]] == [
        ("dev-a", ["app-1/1", "app-2/2"], 0, 0, 1),
        ("dev-b", ["app-1/2"], 0, 1, 0),
        ("dev-c", ["app-2/1"], 1, 0, 0),
    ]
    assert [(row["name"], row["ids"]) for row in reply["agents"]] == [("claude-code", ["app-1/2"])]
    assert [[step["id"] for step in chain] for chain in reply["chains"]] == [["app-1/1", "app-1/2"]]


def test_blame_shows_a_first_fix_that_is_not_there(call, project):
    session(project, "b", refixOf="a", attribution=None)
    session(project, "c", refixOf="c", reporter={"kind": "human", "name": "dev-a"})
    reply = call("blame", project=project)
    assert [[(step["id"], step["status"]) for step in chain] for chain in reply["chains"]] == [
        [("a", None), ("b", "resolved")]
    ]
    assert (reply["unattributed"], [row["ids"] for row in reply["agents"]]) == (1, [["b"]])


def test_chains_branch_circle_and_run_long():
    assert chains({"b": "a", "c": "b", "d": "a", "y": "x", "x": "y"}) == [["a", "b", "c", "d"], ["x", "y"]]
    assert chains({str(n + 1): str(n) for n in range(5000)}) == [[str(n) for n in range(5001)]]


@given(st.dictionaries(st.sampled_from("abcdefgh"), st.sampled_from("abcdefgh")))
def test_a_session_is_in_one_chain_with_the_one_it_fixes(earlier):
    found = chains(earlier)
    assert sorted(key for chain in found for key in chain) == sorted({*earlier, *earlier.values()})
    assert all(earlier[key] in chain[:index] for chain in found for index, key in enumerate(chain) if index)
