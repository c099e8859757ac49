"""Which symbol a name means. What could mean two things, or leaves the project, means none."""

from collections import defaultdict
from functools import cache
from posixpath import basename, dirname, join
from typing import NamedTuple

from echokeep.features.codegraph.facts import SUPER, Call, Import, Symbol, dotted, last_part
from echokeep.features.codegraph.selection import language_of, unit_of
from echokeep.features.codegraph.sql.graph import Graph


class Target(NamedTuple):
    path: str
    name: str


OUTSIDE = Target("", "")
_Trail = frozenset[tuple[str, str]]
# Imports that feed each other can make a chain grow for ever.
_LONGEST_TRAIL = 24


class Resolver:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._symbols, self._imports = cache(self._load_symbols), cache(self._load_imports)
        self._files = cache(graph.files_in)
        self._seen: set[tuple[str, str]] = set()
        self.resolve = cache(self._resolve)

    def _load_symbols(self, unit: str) -> dict[str, list[tuple[str, Symbol]]]:
        symbols = defaultdict(list)
        for path, symbol in self._graph.symbols_in(unit):
            symbols[symbol.name].append((path, symbol._replace(signature="", doc="")))
        return symbols

    def _load_imports(self, path: str) -> dict[str, list[Import]]:
        imports = defaultdict(list)
        for imported in self._graph.imports_in(path):
            if imported.target or not imported.implicit:
                imports[imported.alias].append(imported)
        return imports

    def _resolve(self, path: str, chain: str) -> Target | None:
        """`OUTSIDE` for a name that is known to come from another project."""
        self._seen.clear()
        found = self._lookup(path, chain, frozenset()) if chain else set()
        return found.pop() if len(found) == 1 else None

    def _lookup(self, at: str, chain: str, trail: _Trail) -> set[Target]:
        """`at` is a file, or a Go package seen from outside."""
        if (at, chain) in trail or len(trail) > _LONGEST_TRAIL:
            return set()
        trail |= {(at, chain)}
        defined = {Target(path, chain) for path, _ in self._symbols(unit_of(at)).get(chain, ())}
        found = {target for target in defined if target.path == at} or defined
        parts, imports = chain.split("."), self._imports(at)
        for length in range(len(parts), 0, -1):
            if bound := imports.get(".".join(parts[:length])):
                found = found.union(*(self._through(one, parts[length:], trail) for one in bound))
                if found:
                    break
        return found or self._inherited(at, parts, trail) or self._unnamed(at, parts, trail)

    def _through(self, imported: Import, rest: list[str], trail: _Trail) -> set[Target]:
        if not imported.target:
            return {OUTSIDE}
        # Calling a CommonJS module calls what it exports.
        return self._lookup(imported.target, dotted(imported.member, *rest) or "default", trail)

    def _inherited(self, at: str, parts: list[str], trail: _Trail) -> set[Target]:
        owner = ".".join(parts[:-1]).removesuffix(f".{SUPER}")
        found: set[Target] = set()
        for _, symbol in self._symbols(unit_of(at)).get(owner, ()):
            for base in symbol.bases.split():
                if OUTSIDE in (inherited := self._lookup(at, dotted(base, parts[-1]), trail)) or base == "?":
                    # What an unknown base defines is unknown, and hides what later ones do.
                    return found or {OUTSIDE, Target(at, "")}
                found |= inherited
        return found

    def _unnamed(self, at: str, parts: list[str], trail: _Trail) -> set[Target]:
        """Through a wildcard import, or a Python package's submodule."""
        found: set[Target] = set()
        for length in range(len(parts)):
            for wildcard in self._imports(at).get(dotted(*parts[:length], "*"), ()):
                hidden = language_of(at) == "python" and parts[length].startswith("_")
                way = (f"{wildcard.target} {wildcard.member}", dotted(*parts[length:]))
                # Modules that all import each other's names are each asked once.
                if wildcard.target and not hidden and way not in self._seen:
                    self._seen.add(way)
                    found |= self._through(wildcard, parts[length:], trail)
        if not found and basename(at) == "__init__.py" and len(parts) > 1:
            stem = join(dirname(at), parts[0])
            for module in filter(self._files, (f"{stem}/__init__.py", f"{stem}.py")):
                return self._lookup(module, dotted(*parts[1:]), trail)
        return found

    def importers(self, target: Target) -> list[tuple[str, Import]]:
        """The imports that bring a symbol in, under whatever name and through however many files."""
        found, seen, waiting = [], {(target.path, target.name)}, [(target.path, target.name)]
        while waiting:
            at, name = waiting.pop()
            for path, imported in self._graph.imports_from(unit_of(at)):
                if imported.alias.endswith("*"):
                    known_as = imported.alias[:-1] + last_part(name)
                elif (imported.member or "default") == name and imported.alias:
                    known_as = imported.alias
                else:
                    continue
                if (path, known_as) not in seen and self.resolve(path, known_as) == target:
                    seen.add((path, known_as))
                    waiting.append((path, known_as))
                    found.append((path, imported))
        return found

    def calls_of(self, target: Target) -> tuple[list[tuple[str, Call]], list[tuple[str, Call]]]:
        """The calls of a symbol, and the calls of its name that could not be resolved."""
        name = last_part(target.name)
        names = {name, *(last_part(imported.alias) for _, imported in self.importers(target))}
        certain, unresolved = [], []
        for path, call in self._graph.calls_named(sorted(names)):
            meant = self.resolve(path, call.chain)
            if meant == target:
                certain.append((path, call))
            elif meant is None and call.name == name and _family(path) == _family(target.path):
                unresolved.append((path, call))
        return certain, unresolved


def _family(path: str) -> str | None:
    return "javascript" if (language := language_of(path)) == "typescript" else language
