"""Random git work, saves, edits and verdicts on a real repository. No lesson is lost, and none ruled out returns."""

import os
import random
import re
import subprocess
from pathlib import Path

import pytest

from tests.support.sandbox import append, commit_all, echoes, entry, git, write

# For a longer run: ECHOKEEP_TEST_SEEDS=200.
SEEDS = range(int(os.environ.get("ECHOKEEP_TEST_SEEDS", "4")))
STEPS = 60
LESSON = re.compile(r"lesson\d+x")


class Work:
    """One person's work. Each lesson has a word of its own, by which it is known through any edit."""

    def __init__(self, call, project, seed):
        self.call, self.main, self.random = call, project, random.Random(seed)
        self.tree, self.mate = project.with_name("worktree"), project.with_name("teammate")
        self.owed, self.ruled_out, self.edited = set(), set(), set()
        self.count, self.log = 0, []
        write(echoes(project), "# Echoes\n\n")
        commit_all(project)
        git(project, "config", "merge.conflictStyle", self.random.choice(["merge", "diff3", "zdiff3"]))
        self.here = project

    def git(self, *arguments, at=None):
        """Git may refuse, as it does in real work."""
        done = subprocess.run(["git", "-C", at or self.here, *map(str, arguments)], capture_output=True, text=True)
        self.log.append(f"{(at or self.here).name}: git {' '.join(map(str, arguments))} -> {done.returncode}")
        return done.returncode == 0

    def new_name(self, pattern):
        self.count += 1
        return pattern.format(self.count)

    def pick(self, *listing):
        return self.random.choice(git(self.main, *listing).split())

    def branch(self):
        return self.pick("for-each-ref", "--format=%(refname:short)", "refs/heads")

    def commit_id(self):
        return self.random.choice(sorted(git(self.main, "log", "--branches", "--format=%s:%H").split())).split(":")[1]

    def look(self):
        self.log.append("look")
        listed = self.call("list", project=self.main)["entries"]
        found = {word: each for each in listed for word in LESSON.findall(each["content"])}
        story = "\n".join(self.log)
        assert self.owed - found.keys() == set(), f"a lesson was lost:\n{story}"
        assert self.ruled_out & found.keys() == set(), f"a lesson came back:\n{story}"
        for each in listed:
            assert re.fullmatch(r"Mind lesson\d+x\.( Edited\.)*\n```\nmake\n```", each["content"]), story
        return found

    def some_lesson(self, *, in_file, spare=()):
        found = self.look()
        words = [
            word
            for word in sorted(found.keys() - spare)
            if not in_file or (not found[word]["kept"] and Path(found[word]["path"]).is_relative_to(self.here))
        ]
        word = self.random.choice(words) if words else None
        return word, found.get(word)

    def body(self):
        word = self.new_name("lesson{}x")
        return word, f"Mind {word}.\n```\nmake\n```"

    def save(self):
        word, body = self.body()
        title, personal = self.random.choice(["Build", "Deploys", word]), self.random.random() < 0.1
        reply = self.call("save", project=self.here, title=title, content=body, personal=personal)
        self.log.append(f"saved {word} as {title} in {reply['entry']['path']}")
        assert reply["status"] == "saved"
        self.owed.add(word)

    def commit_an_echo(self):
        """As Rune writes them. They share one file, so merges conflict."""
        word, body = self.body()
        append(echoes(self.here), entry(word, body))
        self.log.append(f"appended {word}")
        self.commit()
        self.owed.add(word)
        self.look()

    def edit(self):
        word, lesson = self.some_lesson(in_file=True)
        if word:
            file = Path(lesson["path"])
            write(file, file.read_text().replace(f"{word}.", f"{word}. Edited."))
            self.log.append(f"edited {word}")
            self.edited.add(word)

    def cut(self, word, checkout):
        for file in (checkout / ".rune").rglob("*.md"):
            parts = re.split(r"(?m)^(?=## )", file.read_text())
            if any(word in part for part in parts):
                write(file, "".join(part for part in parts if word not in part))

    def is_in_a_file(self, word):
        return any(word in file.read_text() for root in (self.main, self.tree) for file in root.rglob(".rune/**/*.md"))

    def delete(self):
        word, _ = self.some_lesson(in_file=True)
        if word:
            self.owed.discard(word)
            self.cut(word, self.here)
            self.log.append(f"deleted {word}")
            if self.random.random() < 0.5:
                self.commit()
            assert self.is_in_a_file(word) or word not in self.look(), "\n".join(self.log)

    def pull_a_deletion(self):
        self.commit()
        word, _ = self.some_lesson(in_file=True)
        if word:
            if not self.mate.exists():
                git(self.main, "init", "-q", self.mate)
            git(self.mate, "fetch", "-q", self.here, "HEAD")
            git(self.mate, "checkout", "-q", "FETCH_HEAD")
            self.owed.discard(word)
            self.cut(word, self.mate)
            commit_all(self.mate, self.new_name("c{:04}"))
            self.log.append(f"a teammate deleted {word}")
            assert self.git("pull", "--ff-only", self.mate, "HEAD")
            assert self.is_in_a_file(word) or word not in self.look(), "\n".join(self.log)

    def rule_out(self):
        # A verdict is on a text, and git can bring back the text from before an edit.
        word, lesson = self.some_lesson(in_file=False, spare=self.edited)
        if word:
            operation, more = self.random.choice(
                [("forget", {}), ("verdict.give", {"kind": "rejected", "reason": "wrong"})]
            )
            self.call(operation, project=self.main, id=lesson["id"], confirmed_by="--yes", **more)
            self.log.append(f"{operation} {word}")
            self.owed.discard(word)
            self.ruled_out.add(word)

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-m", self.new_name("c{:04}"))

    def switch(self):
        self.git(*self.random.choice([("switch", self.branch()), ("checkout", "-f", self.branch())]))

    def start_branch(self):
        self.git("switch", "-c", self.new_name("b{}"), self.random.choice(["HEAD", self.commit_id()]))

    def visit(self):
        self.git("checkout", "--detach", self.commit_id())

    def stash(self):
        self.git("stash", *self.random.choice([(), ("-u",)]))

    def unstash(self):
        self.settle(self.git("stash", "pop"), ("reset", "--hard"))

    def discard(self):
        self.git(*self.random.choice([("reset", "--hard", self.commit_id()), ("restore", "."), ("clean", "-fdx")]))

    def join(self):
        how = self.random.choice(["merge", "squash", "rebase", "cherry-pick"])
        if how == "squash":
            self.settle(self.git("merge", "--squash", self.branch()), ("reset", "--hard"))
            self.commit()
        else:
            options = ["-m", self.new_name("c{:04}")] * (how == "merge")
            other = self.commit_id() if how == "cherry-pick" else self.branch()
            self.settle(self.git(how, *options, other), (how, "--abort"))

    def settle(self, clean, abort):
        if not clean:
            self.look()
            self.git(*abort)

    def worktree(self):
        if not self.tree.exists():
            self.git("worktree", "add", "-b", self.new_name("b{}"), self.tree)
            self.here = self.tree
            self.look()
        elif self.random.random() < 0.5:
            self.here = self.main
            self.git("worktree", "remove", "--force", self.tree)
        else:
            self.here = self.main if self.here == self.tree else self.tree

    def step(self):
        often = [self.save, self.commit, self.switch, self.join]
        steps = [*often, *often, self.commit_an_echo, self.edit, self.delete, self.pull_a_deletion, self.rule_out]
        steps += [self.start_branch, self.visit, self.stash, self.unstash, self.discard, self.worktree]
        self.random.choice(steps)()
        # Otherwise the daemon is down, and finds several changes at once.
        if self.random.random() < 0.4:
            self.look()

    def run(self):
        for _ in range(STEPS):
            self.step()
        self.look()


@pytest.mark.parametrize("seed", SEEDS)
def test_no_lesson_is_lost_and_nothing_ruled_out_returns(sandbox, request, project, seed):
    sandbox.configure(watch={"settle_seconds": 0.001})
    work = Work(request.getfixturevalue("call"), project, seed)
    work.run()
    assert any(line.startswith("saved") for line in work.log)


def test_the_same_work_loses_a_lesson_with_keeping_off(sandbox, request, project):
    sandbox.configure(watch={"settle_seconds": 0.001}, git={"keep": False})
    work = Work(request.getfixturevalue("call"), project, seed=0)
    with pytest.raises(AssertionError, match="a lesson was lost"):
        work.run()
