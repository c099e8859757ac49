import pytest
from hypothesis import given
from hypothesis import strategies as st

from echokeep.model.triggers import Trigger
from echokeep.search.triggers.moment import Moment
from echokeep.search.triggers.stated import fires


def runs(pattern, line):
    return fires(Trigger("command", pattern), Moment("command", command=line))


@pytest.mark.parametrize(
    "line",
    [
        "pip install y",
        "cd x && FOO=1 sudo pip install y",
        "sudo -u root -H env A=b timeout -k 5 60 nice -n 3 pip install y",
        "(cd x; pip install y) | tee log",
        "{ true || pip install y; } > out 2>&1",
        "pip > out install y",
        'echo "got $(pip install y)"',
        "echo `pip install y`",
        "for p in a b; do pip install $p; done",
        "if ! pip install y; then exit 1; fi",
        "bash -c 'cd x && pip install y'",
        "sh -ec \"bash -lc 'pip install y'\"",
        "eval pip install y",
        "bash <<'END'\ncd x\npip install y\nEND",
        "cat <<END | sh\npip install y\nEND",
        "bash <<< 'pip install y'",
        "cat <<END > notes\nhello\nEND\npip install y",
        "cat list | xargs -n 1 pip install",
        "find . -name '*.whl' -exec pip install {} \\;",
        ".venv/bin/pip3.12 --quiet install y",
        "python3 -m pip install y",
        "uv run --with x pip install y",
        "docker compose exec -u root web pip install y",
        "p\\ip 'in'\"stall\" y",
        "pip \\\n  install y",
        "pip install 'y",
    ],
)
def test_a_command_is_found_wherever_a_shell_would_run_it(line):
    assert runs("pip install", line)


@pytest.mark.parametrize(
    "line",
    [
        'git commit -m "drop pip install"',
        "git commit -m \"$(cat <<'END'\npip install y\nEND\n)\"",
        "echo pip install y",
        "echo '$(pip install y)'",
        "cat > notes.md <<END\npip install y\nEND",
        "ls # pip install y",
        "uv pip install y",
        "pip uninstall y",
        "pip show install",
        "pip list && make install",
        "command -v pip install",
        "",
    ],
)
def test_words_that_no_shell_would_run_are_no_command(line):
    assert not runs("pip install", line)


@pytest.mark.parametrize(
    ("pattern", "line", "expected"),
    [
        ("git push --force", "git -C sub push origin main -f", True),
        ("git push --force", "git push --force-with-lease", False),
        ("git push --force*", "git push --force-with-lease", True),
        ("git push --force*", "git push --force", True),
        ("git push", "git stash push", False),
        ("git push", "git --no-pager log push", False),
        ("git push main", "git push -u origin main", True),
        ("git commit -a", "git commit -am fix", True),
        ("git commit --no-verify", "git commit -m 'no --no-verify here'", False),
        ("git add .", "git add ./", True),
        ("git add .", "git add ./src", False),
        ("rm -rf", "rm -f --recursive build", True),
        ("rm -rf", "rm -r -- -f", False),
        ("npm install", "npm i left-pad", True),
        ("make deploy", "make clean deploy", True),
        ("kubectl delete", "kubectl -n prod delete pod x", True),
        ("terraform * -auto-approve", "terraform apply -auto-approve", True),
        ("terraform -auto-approve", "terraform apply", False),
        ("--no-verify", "git push --no-verify", True),
        ("--no-verify", "git commit --no-verify", True),
        ("sudo", "sudo ls", True),
        ("cat *.env", "cat a config/prod.env", True),
        ("scripts/deploy.sh", "bash ./scripts/deploy.sh now", True),
        ("HUSKY=0", "HUSKY=0 git commit", True),
        ("HUSKY=0 git", "git commit", False),
        ("export AWS_*", "export AWS_PROFILE=prod", True),
        ("curl | sh", "curl -s example.invalid/x | sudo sh", True),
        ("curl | sh", "curl -s example.invalid/x", False),
    ],
)
def test_a_pattern_names_a_command_in_any_spelling(pattern, line, expected):
    assert runs(pattern, line) is expected


@pytest.mark.parametrize(
    ("pattern", "path", "expected"),
    [
        ("*.lock", "web/yarn.lock", True),
        ("migrations", "app/migrations/0001.py", True),
        ("src/*.py", "src/deep/a.py", False),
        ("src/**/*.{ts,tsx}", "src/a.tsx", True),
        ("src/", "source/a.py", False),
        ("/Makefile", "sub/Makefile", False),
        ("app/[id]/page.tsx", "app/[id]/page.tsx", True),
    ],
)
def test_a_path_is_a_glob(pattern, path, expected):
    for kind in ("edit", "read"):
        assert fires(Trigger("path", pattern), Moment(kind, paths=(path,))) is expected


def test_a_command_that_writes_a_file_is_at_its_path():
    trigger = Trigger("path", "*.lock")
    for line in ("echo x >> uv.lock", "sed -i 's/a/b/' ./uv.lock", "date | tee uv.lock"):
        assert fires(trigger, Moment("command", command=line))
    assert not fires(trigger, Moment("command", command="sed -n 1p uv.lock > /dev/null"))


def test_a_phrase_fires_at_its_own_kind_of_moment():
    assert fires(Trigger("error", "module * not found"), Moment("failure", error="Module 'x'\n  NOT found"))
    assert fires(Trigger("text", "print("), Moment("edit", text="x = 1; print(x)"))
    assert fires(Trigger("prompt", "deploy"), Moment("prompt", prompt="Start the deployment"))
    assert fires(Trigger("prompt", "部署"), Moment("prompt", prompt="请部署一下"))
    assert not fires(Trigger("prompt", "port"), Moment("prompt", prompt="fix the import"))
    assert not fires(Trigger("text", "deploy"), Moment("prompt", prompt="deploy"))
    assert not fires(Trigger("text", "a.c"), Moment("edit", text="abc"))


def test_patterns_and_lines_that_would_stall_a_backtracking_matcher_end():
    stars = "a*" * 100 + "b"
    assert not fires(Trigger("text", stars), Moment("edit", text="a" * 100_000))
    assert not fires(Trigger("path", "**/a/" * 50 + "b"), Moment("edit", paths=("a/" * 200 + "c",)))
    assert not fires(Trigger("path", "{a,b}" * 55), Moment("edit", paths=("c",)))
    assert not runs(f"echo {stars}", "echo " + "a" * 5000)
    assert runs("pip install", "( " * 3000 + "pip install y" + " )" * 3000)


@given(st.text("ab -*'\"\\$(){}[]|&;<>=\n`", max_size=30), st.text("ab -'\"\\$(){}|&;<>=\n`\ud800\0", max_size=40))
def test_no_pattern_or_line_is_an_error(pattern, line):
    for kind in ("command", "path"):
        assert fires(Trigger(kind, pattern), Moment("command", command=line, paths=(line,))) in (True, False)
