"""Registered projects and their checkouts."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from echokeep.store.db import Db

# The project id of whatever belongs to the user rather than to a project.
GLOBAL = 0


@dataclass(frozen=True)
class Project:
    id: int
    path: Path
    device: int
    hooks: bool
    worktrees: tuple[Path, ...]

    @property
    def checkouts(self) -> tuple[Path, ...]:
        return (self.path, *self.worktrees)

    def checkout_of(self, path: Path) -> Path:
        """The innermost checkout that holds `path`, else the main one."""
        holding = [checkout for checkout in self.checkouts if path.is_relative_to(checkout)]
        return max(holding, key=lambda checkout: len(checkout.parts), default=self.path)


def _load(db: Db, where: str, parameters: tuple[object, ...] = ()) -> list[Project]:
    rows = db.rows(
        "SELECT id, path, device, hooks,"
        " (SELECT group_concat(w.path, char(0)) FROM worktrees w WHERE w.project_id = projects.id)"
        f" FROM projects WHERE {where} ORDER BY path",
        parameters,
    )
    return [
        Project(
            pk,
            Path(path),
            device,
            bool(hooks),
            tuple(map(Path, sorted(linked.split("\0")))) if linked else (),
        )
        for pk, path, device, hooks, linked in rows
    ]


def registered(db: Db) -> list[Project]:
    return _load(db, "NOT removed")


def by_id(db: Db, project_id: int) -> Project | None:
    return next(iter(_load(db, "NOT removed AND id = ?", (project_id,))), None)


def id_at(db: Db, path: Path | str) -> int | None:
    """The project with exactly this path, even a removed one."""
    found: int | None = db.value("SELECT id FROM projects WHERE path = ?", (str(path),))
    return found


def by_checkout(db: Db, path: Path) -> Project | None:
    where = "NOT removed AND (path = ?1 OR id = (SELECT project_id FROM worktrees WHERE path = ?1))"
    return next(iter(_load(db, where, (str(path),))), None)


def paths_below(db: Db, folder: Path) -> list[Path]:
    # `0` is the character after `/`.
    rows = db.column(
        "SELECT path FROM projects WHERE path > ?1 || '/' AND path < ?1 || '0' AND NOT removed", (str(folder),)
    )
    return list(map(Path, rows))


def was_removed(db: Db, path: Path) -> bool:
    return bool(db.value("SELECT removed FROM projects WHERE path = ?", (str(path),)))


def count(db: Db) -> int:
    return int(db.value("SELECT count(*) FROM projects WHERE NOT removed"))


def add(db: Db, path: Path, device: int) -> int:
    return int(
        db.value(
            "INSERT INTO projects (path, device, removed, hooks) VALUES (?, ?, 0, 1)"
            " ON CONFLICT (path) DO UPDATE SET removed = 0, device = excluded.device RETURNING id",
            (str(path), device),
        )
    )


def remove(db: Db, project_id: int) -> None:
    db.execute("UPDATE projects SET removed = 1 WHERE id = ?", (project_id,))
    set_worktrees(db, project_id, ())


def set_hooks(db: Db, project_id: int, *, enabled: bool) -> None:
    db.execute("UPDATE projects SET hooks = ? WHERE id = ?", (enabled, project_id))


def set_worktrees(db: Db, project_id: int, paths: Iterable[Path]) -> None:
    db.execute("DELETE FROM worktrees WHERE project_id = ?", (project_id,))
    db.many(
        "INSERT OR REPLACE INTO worktrees (path, project_id) VALUES (?, ?)",
        [(str(path), project_id) for path in paths],
    )
