"""Questions to the code graph."""

from collections.abc import Iterable

from echokeep.api.code import Affected, CallSite, Definition, Dependency
from echokeep.base.errors import EchokeepError
from echokeep.features.codegraph.facts import last_part
from echokeep.features.codegraph.resolve import Resolver, Target
from echokeep.features.codegraph.selection import is_test, language_of, unit_of
from echokeep.features.codegraph.sql.graph import Graph


def _dotted(name: str) -> str:
    return name.strip().removesuffix("()").replace("::", ".").replace("#", ".", name[:1] != "#")


def _in_file(graph: Graph, path: str) -> list[Definition]:
    own = (symbol for where, symbol in graph.symbols_in(unit_of(path)) if where == path)
    return [Definition(s.name, s.kind, path, s.line, s.end_line, s.signature, s.doc) for s in own]


def exactly(graph: Graph, name: str) -> list[Definition]:
    """The symbols that `name`, `Class.name`, `module.name` or `path:name` means."""
    path, _, rest = name.partition(":")
    if rest and language_of(path):
        paths = graph.files_named(path)
        found = [one for one in graph.named(_dotted(rest.lstrip(":"))) if one.path in paths]
        return [one for one in found if one.name == _dotted(rest.lstrip(":"))] or found
    name = _dotted(name)

    def in_full(one: Definition) -> str:
        module = unit_of(one.path).removesuffix("/") if one.path.endswith(".go") else one.path.rpartition(".")[0]
        for implied in ("/__init__", "/index", "/mod"):
            module = module.removesuffix(implied)
        return f".{module.replace('/', '.')}.{one.name}"

    wanted = f".{name.removeprefix('crate.')}"
    return graph.named(name) or [one for one in graph.named(last_part(name)) if in_full(one).endswith(wanted)]


def find(graph: Graph, text: str) -> list[Definition]:
    """Exact names first, then names that hold the text. For a file, its symbols."""
    if language_of(text) and (paths := graph.files_named(text)):
        return [one for path in paths for one in _in_file(graph, path)]
    name = _dotted(text).lower()

    def rank(one: Definition) -> tuple[object, ...]:
        short = last_part(one.name).lower()
        return short != name, not short.startswith(name), is_test(one.path), len(one.name), one.path, one.line

    exact = sorted(exactly(graph, text), key=rank)
    return list(dict.fromkeys([*exact, *sorted(graph.containing(name), key=rank)]))


def _one_of(given: str, options: Iterable[str], what: str) -> None:
    distinct = list(dict.fromkeys(options))
    if not distinct:
        raise EchokeepError(
            "CODE_UNKNOWN",
            f"the code graph has no {what} {given[:200]!r}",
            fix="Look for it with `echokeep code find`. If it is new, `git add` it and run `echokeep crawl`.",
        )
    if len(distinct) > 1:
        more = f" and {len(distinct) - 10} more" if len(distinct) > 10 else ""
        message = f"{given!r} could be {', '.join(distinct[:10])}{more}"
        raise EchokeepError("CODE_AMBIGUOUS", message, fix="Give one of these in full.")


def the_symbol(graph: Graph, name: str) -> Definition:
    found = exactly(graph, name)
    _one_of(name, (f"{one.path}:{one.name}" for one in found), "symbol")
    return found[-1]


def the_file(graph: Graph, path: str) -> str:
    found = graph.files_named(path)
    _one_of(path, found, "file")
    return found[0]


def callers(resolver: Resolver, symbol: Definition) -> tuple[list[CallSite], list[CallSite]]:
    """Its calls, and the calls of its name that could not be resolved."""
    certain, unresolved = (
        list(dict.fromkeys(CallSite(path, call.line, call.caller or None) for path, call in calls))
        for calls in resolver.calls_of(Target(symbol.path, symbol.name))
    )
    return certain, unresolved


def dependencies(graph: Graph, path: str) -> tuple[list[Dependency], list[str]]:
    """What a file imports from the project, and the modules that it imports from elsewhere."""
    imports = graph.imports_in(path)
    first = {one.target: one.line for one in reversed(imports) if one.target and one.target != path}
    outside = {one.module for one in imports if not (one.target or one.implicit)}
    return [Dependency(*item) for item in sorted(first.items())], sorted(outside)


def dependents(graph: Graph, path: str) -> list[Dependency]:
    return [Dependency(edge.path, edge.line) for edge in graph.importers([unit_of(path)])]


def file_impact(graph: Graph, path: str, *, depth: int) -> list[Affected]:
    """The files that import it, and those that import them."""
    unit = unit_of(path)
    found = {other: Affected(other, None, None, 1, "package") for other in graph.files_in(unit) if other != path}
    seen, units, level = {unit}, {unit}, 0
    while units and (level := level + 1) <= depth:
        edges = [edge for edge in graph.importers(units) if edge.path != path]
        for edge in edges:
            found.setdefault(edge.path, Affected(edge.path, edge.line, None, level, "import"))
        units = {unit_of(edge.path) for edge in edges} - seen
        seen |= units
    return list(found.values())


def symbol_impact(graph: Graph, symbol: Definition, *, depth: int) -> tuple[list[Affected], int]:
    """Its callers and theirs, the files that import it by name, and how many calls of its name are unresolved."""
    resolver, start = Resolver(graph), Target(symbol.path, symbol.name)
    found: dict[Target, Affected] = {}
    targets, level, unresolved = [start], 0, 0
    while targets and (level := level + 1) <= depth:
        reached = []
        for target in targets:
            calls, open_calls = resolver.calls_of(target)
            unresolved += len(open_calls) * (level == 1)
            for path, call in calls:
                if (caller := Target(path, call.caller)) not in found and caller != start:
                    found[caller] = Affected(path, call.line, call.caller or None, level, "call")
                    reached += [caller] * bool(call.caller)
        targets = reached
    calling = {symbol.path, *(target.path for target in found)}
    importing = {path: one.line for path, one in resolver.importers(start) if not one.alias.endswith("*")}
    imports = [Affected(path, line, None, 1, "import") for path, line in importing.items() if path not in calling]
    return sorted([*found.values(), *imports], key=lambda one: (one.depth, one.path, one.line)), unresolved
