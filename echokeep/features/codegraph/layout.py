"""Which file an import leads to, by each language's own rules. It needs the list of files, not their text."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from posixpath import basename, dirname, join, normpath

from echokeep.features.codegraph.facts import Import, dotted
from echokeep.features.codegraph.manifests import Manifests
from echokeep.features.codegraph.selection import language_of, unit_of

# The unit that an import leads to, and what it names there.
Found = tuple[str, str] | None

_SCRIPT_SUFFIXES = (".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts")
_COMPILED_FROM = {"js": (".ts", ".tsx", ".d.ts"), "jsx": (".tsx",), "mjs": (".mts",), "cjs": (".cts",)}
_GO_MODULE = re.compile(r'^[ \t]*module[ \t]+"?([^\s"]+)', re.MULTILINE)


def _folders_above(path: str) -> Iterator[str]:
    while path:
        path = dirname(path)
        yield path


def _only(values: Iterable[str]) -> str | None:
    distinct = set(values)
    return distinct.pop() if len(distinct) == 1 else None


class _Python:
    def __init__(self, files: set[str]) -> None:
        self._files = files
        self._packages = {dirname(path) for path in files if basename(path) == "__init__.py"} - {""}
        self._holders = defaultdict(list)
        for package in self._packages:
            if not self._in_package(package):
                self._holders[basename(package)].append(dirname(package))

    def _in_package(self, path: str) -> bool:
        return not self._packages.isdisjoint(_folders_above(path))

    def _module(self, root: str, name: str) -> str | None:
        stem = join(root, name.replace(".", "/"))
        return next(filter(self._files.__contains__, (join(stem, "__init__.py"), f"{stem}.py")), None)

    def _roots(self, path: str, top: str) -> Iterator[str]:
        if top in sys.stdlib_module_names:
            # Only a script's own folder comes before the standard library.
            if not self._in_package(path) and join(dirname(path), "__init__.py") not in self._files:
                yield dirname(path)
            return
        for folder in _folders_above(path):
            if not self._in_package(join(folder, top)):
                yield from (folder, join(folder, "src"))
        if (elsewhere := _only(self._holders.get(top, ()))) is not None:
            yield elsewhere

    def find(self, path: str, imported: Import) -> Found:
        module = imported.module.lstrip(".")
        level = len(imported.module) - len(module)
        roots = list(_folders_above(path))[level - 1 : level] if level else self._roots(path, module.split(".")[0])
        for root in roots:
            if imported.name and (found := self._module(root, dotted(module, imported.name))):
                return found, ""
            if found := self._module(root, module):
                return found, imported.name
        return None


class _Scripts:
    def __init__(self, files: set[str], manifests: Manifests) -> None:
        self._files, self._manifests = files, manifests
        self._packages = defaultdict(list)
        for path in files:
            if basename(path) == "package.json":
                self._packages[manifests.get(path, "name", of=str)].append(dirname(path))

    def _file(self, stem: str) -> str | None:
        stem = normpath(stem)
        bare, _, suffix = stem.rpartition(".")
        options = (
            *(bare + source for source in _COMPILED_FROM.get(suffix, ())),
            stem,
            *(stem + suffix for suffix in _SCRIPT_SUFFIXES),
            *(normpath(f"{stem}/index{suffix}") for suffix in _SCRIPT_SUFFIXES),
        )
        return next((option for option in options if option in self._files and language_of(option)), None)

    def _option(self, config: str, key: str, of: type) -> tuple[str, object]:
        """A compiler option and the folder of the file that sets it, which may be one that `config` extends."""
        waiting, seen = [config], set()
        while waiting:
            config = waiting.pop()
            if config in seen or config not in self._files:
                continue
            seen.add(config)
            if value := self._manifests.get(config, "compilerOptions", key, of=of):
                return dirname(config), value
            get = self._manifests.get
            for parent in get(config, "extends", of=list) or [get(config, "extends", of=str)]:
                waiting.append(normpath(join(dirname(config), str(parent).removesuffix(".json") + ".json")))
        return "", None

    def _stems(self, path: str, module: str) -> Iterator[str]:
        if module.startswith("."):
            yield join(dirname(path), module)
            return
        names = ("tsconfig.json", "tsconfig.app.json", "jsconfig.json")
        for folder in _folders_above(path):
            if configs := [join(folder, name) for name in names if join(folder, name) in self._files]:
                for config in configs:
                    yield from self._mapped(config, module)
                break
        parts = module.split("/")
        length = 2 if module.startswith("@") else 1
        package, rest = _only(self._packages.get("/".join(parts[:length]), ())), parts[length:]
        if package is not None:
            manifest = join(package, "package.json")
            for key in () if rest else ("source", "exports", "module", "main"):
                if start := self._manifests.get(manifest, key, of=str):
                    yield join(package, start)
            yield from (join(package, *rest, ""), join(package, "src", *rest))

    def _mapped(self, config: str, module: str) -> Iterator[str]:
        base_folder, base = self._option(config, "baseUrl", str)
        folder, paths = self._option(config, "paths", dict)
        folder = join(base_folder, str(base)) if base else folder
        patterns = paths if isinstance(paths, dict) else {}
        for pattern in sorted(patterns, key=lambda pattern: -len(pattern.partition("*")[0])):
            start, star, end = pattern.partition("*")
            fits = module.startswith(start) and module.endswith(end) if star else module == pattern
            for target in patterns[pattern] if fits and isinstance(patterns[pattern], list) else ():
                yield join(folder, str(target).replace("*", module[len(start) : len(module) - len(end)]))
        if base:
            yield join(folder, module)

    def find(self, path: str, imported: Import) -> Found:
        found = next(filter(None, map(self._file, self._stems(path, imported.module))), None)
        return (found, imported.name) if found else None


class _Go:
    def __init__(self, files: set[str], manifests: Manifests) -> None:
        self._units = {unit_of(path) for path in files if path.endswith(".go")}
        declared = ((path, _GO_MODULE.search(manifests.text(path))) for path in files if basename(path) == "go.mod")
        self._modules = [(found[1], dirname(path)) for path, found in declared if found]

    def find(self, path: str, imported: Import) -> Found:
        fitting = [(name, folder) for name, folder in self._modules if f"{imported.module}/".startswith(f"{name}/")]
        fitting.sort(key=lambda module: (-len(module[0]), not path.startswith(join(module[1], "")), module[1]))
        for name, folder in fitting[:1]:
            unit = normpath(join(folder, imported.module[len(name) + 1 :])) + "/"
            if unit in self._units:
                return unit, ""
        return None


class _Rust:
    def __init__(self, files: set[str], manifests: Manifests) -> None:
        self._files = files
        self._crates = defaultdict(list)
        self._roots = set()
        for path in files:
            if basename(path) == "Cargo.toml":
                name = manifests.get(path, "lib", "name", of=str) or manifests.get(path, "package", "name", of=str)
                root = normpath(join(dirname(path), manifests.get(path, "lib", "path", of=str) or "src/lib.rs"))
                if root in files:
                    self._crates[name.replace("-", "_")].append(root)
                    self._roots.add(root)

    def _is_root(self, path: str) -> bool:
        folder = dirname(path)
        return (
            path in self._roots
            or basename(path) in ("lib.rs", "main.rs")
            or f"/{folder}".endswith("/src/bin")
            or (basename(path) == "build.rs" and join(folder, "Cargo.toml") in self._files)
            or (
                basename(folder) in ("tests", "examples", "benches")
                and join(dirname(folder), "Cargo.toml") in self._files
            )
        )

    def _child(self, path: str, name: str) -> str | None:
        folder = dirname(path) if basename(path) == "mod.rs" or self._is_root(path) else path.removesuffix(".rs")
        return next(filter(self._files.__contains__, (join(folder, f"{name}.rs"), join(folder, name, "mod.rs"))), None)

    def _parent(self, path: str) -> str | None:
        if self._is_root(path):
            return None
        folder = dirname(dirname(path)) if basename(path) == "mod.rs" else dirname(path)
        options = (f"{folder}.rs", *(join(folder, name) for name in ("mod.rs", "lib.rs", "main.rs")))
        return next((option for option in options if option in self._files and option != path), None)

    def find(self, path: str, imported: Import) -> Found:
        if imported.module.startswith("./"):
            named = normpath(join(dirname(path), imported.module))
            return (named, "") if named in self._files else None
        head, *parts = imported.module.split("::")
        at: str | None = path
        if head == "crate":
            while at and not self._is_root(at):
                at = self._parent(at)
        elif head == "super" or self._child(path, head):
            parts.insert(0, head)
        elif head != "self":
            at = _only(self._crates.get(head, ()))
        while at and parts and (parts[0] == "super" or self._child(at, parts[0])):
            part = parts.pop(0)
            at = self._parent(at) if part == "super" else self._child(at, part)
        return (at, dotted(*parts)) if at else None


class Layout:
    def __init__(self, paths: Iterable[str], manifests: Manifests) -> None:
        files = set(paths)
        scripts = _Scripts(files, manifests)
        self._languages: dict[str | None, _Python | _Scripts | _Go | _Rust] = {
            "python": _Python(files),
            "javascript": scripts,
            "typescript": scripts,
            "go": _Go(files, manifests),
            "rust": _Rust(files, manifests),
        }

    def resolve(self, path: str, imported: Import) -> Import:
        found = self._languages[language_of(path)].find(path, imported) if imported.module else (path, imported.name)
        target, member = found or (None, "")
        return imported._replace(target=target, member=member)
