"""Tying rules to the files, tasks and symbols that they name. Such a tie breaks only when the thing is gone.

A rule tells its reader where to look, so a file that has moved is gone too.
"""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from posixpath import basename, dirname, join, normpath

from echokeep.base.errors import BadFile
from echokeep.base.files import read_text
from echokeep.features.codegraph import past, repository, tasks
from echokeep.features.codegraph.citations import folders_of
from echokeep.features.codegraph.facts import last_part
from echokeep.features.codegraph.references import Reference, references
from echokeep.features.codegraph.selection import skipped_by_name
from echokeep.features.codegraph.settings import CodeSettings
from echokeep.features.codegraph.sql.cited import Citing, Tie
from echokeep.features.codegraph.tasks import Defined, Task
from echokeep.model.rules import STEP

# Instructions speak of the project as it is. A decision record also speaks of what it did away with.
INSTRUCTIONS = ("instructions", "personal_instructions")
RULE_KINDS = (*INSTRUCTIONS, "decision")
_COMMENT = ("# ", "//", "/*", "* ", "-- ")
_WORD = re.compile(r"[\w$]++")


def _named_by(entry: Citing) -> list[Reference]:
    if entry.kind in RULE_KINDS:
        return references(entry.content, entry.title.rpartition(STEP)[2] if entry.kind in INSTRUCTIONS else "")
    # Other entries are tied to code by `Anchors`, which knows no tasks.
    return [one for one in references(entry.content) if one.task] if tasks.may_invoke(entry.content) else []


def _broken(tie: Tie, commit: str = "") -> Tie:
    what = f"`{tie.cited}`"
    if tie.kind == "task":
        reason = f"{what} is {'no longer' if tie.path else 'not'} defined"
    else:
        reason = f"{what} {'no longer exists' if tie.path else 'does not exist'}"
    return tie._replace(problem="deleted", reason=reason + f" (since commit {commit[:12]})" * bool(commit))


class RuleTies:
    """One checkout as it is now. Nothing is read before it is needed."""

    def __init__(self, root: Path, settings: CodeSettings) -> None:
        self._root, self._settings = root, settings
        self._sought: set[str] = set()
        self._holders: dict[str, str] = {}  # a file whose code holds the word
        self._declarers: dict[str, str] = {}

    @cached_property
    def _files(self) -> set[str]:
        return set(repository.present(self._root))

    @cached_property
    def _folders(self) -> set[str]:
        return folders_of(self._files)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        named = defaultdict(list)
        for path in sorted(self._files | self._folders):
            named[basename(path)].append(path)
        return dict(named)

    @cached_property
    def _task_files(self) -> dict[str, dict[str, Defined]]:
        found: defaultdict[str, dict[str, Defined]] = defaultdict(dict)
        for path in sorted(self._files):
            if (runner := tasks.runner_of(path)) and not skipped_by_name(path):
                found[runner][path] = Defined(frozenset(), is_complete=False)
                with suppress(BadFile):
                    text = read_text(self._root / path, limit=self._settings.file_bytes, within=self._root)
                    found[runner][path] = tasks.defined(runner, text or "")
        return found

    def _readings(self, written: str, folder: str) -> list[str]:
        """A path may be meant from the rule's own folder, or from the top."""
        paths = dict.fromkeys((normpath(join(folder, written)), normpath(written)))
        return [path for path in paths if not path.startswith("..")]

    def _path(self, written: str, folder: str) -> str | None:
        for path in self._readings(written, folder):
            if path in self._files or os.path.lexists(self._root / path):
                return path
        ending = f"/{normpath(written)}"
        return next((path for path in self._by_name.get(basename(ending), ()) if path.endswith(ending)), None)

    def _task(self, task: Task) -> str | None:
        files = self._task_files[task.runner].items()
        return next((path for path, defined in files if defined.names & tasks.spellings(task)), None)

    def _seek(self, words: set[str], likely: set[str]) -> None:
        """The whole checkout is searched only for the words that the likely files no longer hold."""
        words = words - self._sought
        self._sought |= words
        for pathspecs in ([f":(literal){path}" for path in sorted(likely)], [".", *past.PROSE]):
            if not (pathspecs and (words := words - self._declarers.keys())):
                continue
            for path, line in repository.lines_holding(self._root, sorted(words), pathspecs):
                if not line.lstrip().startswith(_COMMENT):
                    self._holders |= dict.fromkeys(words.intersection(_WORD.findall(line)), path)
                    if (name := past.declared_by(line)) in words and not skipped_by_name(path):
                        self._declarers.setdefault(name, path)

    def _now(self, entry: Citing, reference: Reference) -> Tie:
        """Its path is empty if the thing is not there."""
        tie = Tie(reference.written, "path", "", "", b"", None, None, body=entry.body)
        if reference.task:
            return tie._replace(kind="task", path=self._task(reference.task) or "")
        if reference.kind == "name":
            word = last_part(reference.written)
            return tie._replace(kind="word", path=self._declarers.get(word, ""), symbol=word)
        return tie._replace(path=self._path(reference.written, dirname(entry.source)) or "")

    def ties(self, entries: list[Citing], stored: dict[int, list[Tie]], *, are_new: bool) -> dict[int, list[Tie]]:
        """Their stored ties as they stand now. New or edited entries are also tied to what else they name."""
        old = {(e.pk, tie.cited): tie for e in entries for tie in stored.get(e.pk, ()) if is_rule_tie(e.kind, tie)}
        named = [
            (entry, reference)
            for entry in entries
            for reference in _named_by(entry)
            if are_new or (entry.pk, reference.written) in old
        ]
        words = {last_part(reference.written) for _, reference in named if reference.kind == "name"}
        self._seek(words, {tie.path for tie in old.values() if tie.symbol and tie.path})
        ties: dict[int, list[Tie]] = {entry.pk: [] for entry in entries}
        missing = []
        for entry, reference in named:
            now, before = self._now(entry, reference), old.get((entry.pk, reference.written))
            if now.path:
                ties[entry.pk].append(now)
            elif now.symbol in self._holders:
                # It is a library's name, or is declared in a way that we do not know.
                ties[entry.pk] += [now._replace(path=self._holders[now.symbol])] if before else []
            elif before:
                ties[entry.pk].append(before if before.problem else _broken(before))
            elif entry.kind in INSTRUCTIONS:
                missing.append((entry, reference, now))
        if missing and repository.head(self._root):
            for entry, tie in self._missed(missing):
                ties[entry.pk].append(tie)
        return ties

    def _missed(self, missing: list[tuple[Citing, Reference, Tie]]) -> Iterator[tuple[Citing, Tie]]:
        readings = {
            (entry.pk, tie.cited): self._readings(tie.cited, dirname(entry.source))
            for entry, _, tie in missing
            if tie.kind == "path"
        }
        paths = sorted({path for its in readings.values() for path in its})
        # What git ignores is made by a build, or by each developer.
        ignored = repository.ignored(self._root, [*paths, *(f"{path}/x" for path in paths)])
        deleted = past.deleted_files(self._root, paths)
        symbols = self._removed_symbols({tie.symbol for _, _, tie in missing if tie.symbol})
        recipes = self._removed_tasks([reference.task for _, reference, _ in missing if reference.task])
        for entry, reference, tie in missing:
            if task := reference.task:
                files = self._task_files[task.runner].values()
                is_plain = bool(files) and all(defined.is_complete for defined in files)
                was = recipes.get((task.runner, task.name))
            elif tie.symbol:
                is_plain, was = False, symbols.get(tie.symbol)
            elif any(path in ignored or f"{path}/x" in ignored for path in readings[entry.pk, tie.cited]):
                continue
            else:
                its = readings[entry.pk, tie.cited]
                is_plain = any(dirname(path) in self._folders for path in its)
                fitting = (file for file in deleted if any(_was_at(file, path) for path in its))
                was = next(((deleted[file], file) for file in fitting), None)
            if was:
                yield entry, _broken(tie._replace(path=was[1]), was[0])
            elif is_plain and reference.is_firm:
                yield entry, _broken(tie)

    def _removed_symbols(self, words: set[str]) -> dict[str, tuple[str, str]]:
        lines = past.removed_lines(self._root, words, (".", *past.PROSE), commits=self._settings.history_commits)
        return {
            name: (commit, path)
            for commit, path, line in reversed(lines)
            if (name := past.declared_by(line)) and not skipped_by_name(path)
        }

    def _removed_tasks(self, wanted: list[Task]) -> dict[tuple[str, str], tuple[str, str]]:
        files = [f":(icase)*{name}" for name in ("makefile", ".mk", "justfile", "taskfile.y*ml", "package.json")]
        names = {task.name for task in wanted}
        found: dict[tuple[str, str], tuple[str, str]] = {}
        for commit, path, _ in reversed(
            past.removed_lines(self._root, names, files, commits=self._settings.history_commits)
        ):
            if runner := tasks.runner_of(path):
                before = repository.blob(self._root, f"{commit}^:./{path}", limit=self._settings.file_bytes) or b""
                gone = names & tasks.defined(runner, before.decode(errors="replace")).names
                found |= {(runner, name): (commit, path) for name in gone}
        return found


def _was_at(file: str, written: str) -> bool:
    """A bare name such as `index.ts` or `tests/` may be a convention, so it must have stood just there."""
    return f"{file}/".startswith(f"{written}/") or ("/" in written and f"/{written}/" in f"/{file}/")


def is_rule_tie(kind: str, tie: Tie) -> bool:
    """Whether this module follows the tie of an entry of this kind."""
    return kind in RULE_KINDS or tie.kind == "task"
