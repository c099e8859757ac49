"""What the languages share: one pass over a syntax tree, with the names that each scope binds."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from tree_sitter import Node

from echokeep.features.codegraph.facts import Call, Facts, Import, Symbol, dotted
from echokeep.model.propose import clean

_COMMENTS = ("comment", "line_comment", "block_comment")
_COMMENT_MARKS = re.compile(r"^[ \t]*(?:/\*+|\*+/?|//[/!]?|#)|\*/$", re.MULTILINE)
_SUMMARY_BYTES = 300
# Stands for a part of a chain that is not a name: a call's result, an index, a literal.
VALUE = "?"


@dataclass(eq=False)
class Scope:
    kind: Literal["module", "class", "function"]
    name: str = ""
    parent: "Scope | None" = None
    caller: str = ""
    # What each name stands for, seen from the top level. None is a value, and a final dot an instance.
    names: dict[str, str | None] = field(default_factory=dict)

    def bind(self, name: str, meaning: str | None) -> None:
        self.names[name] = meaning if self.names.get(name, meaning) == meaning else None

    def enter(self, kind: Literal["module", "class", "function"], name: str | None) -> "Scope":
        inner = dotted(self.name, name or "<anonymous>")
        return Scope(kind, inner, self, inner if name and kind != "module" else self.caller)

    @property
    def module(self) -> "Scope":
        scope = self
        while scope.kind != "module" and scope.parent:
            scope = scope.parent
        return scope

    def chain(self, parts: Sequence[str], *, past_values: bool = False) -> str:
        """What these parts name, seen from the top level; empty if only running the code would tell."""
        if VALUE in parts:
            return ""
        scope = self
        while True:
            visible = scope.kind != "class" or scope is self
            if visible and parts[0] in scope.names:
                if meaning := scope.names[parts[0]]:
                    return "" if meaning.endswith(".") and len(parts) == 1 else dotted(meaning.rstrip("."), *parts[1:])
                if not past_values:
                    return ""
            if scope.kind == "module" or not scope.parent:
                return dotted(scope.name, *parts)
            scope = scope.parent


# A handler returns the scope of the node's children, or None to leave them out.
Handler = Callable[["Walk", Node, Scope], Scope | None]


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def inside(node: Node | None, wanted: Collection[str], *, skip: Collection[str] = ()) -> Iterator[Node]:
    """The outermost nodes of the wanted types at or under `node`, leaving out the fields in `skip`."""
    waiting = [node] if node else []
    while waiting:
        node = waiting.pop()
        if node.type in wanted:
            yield node
        else:
            left_out = [child for name in skip if (child := node.child_by_field_name(name))]
            waiting += [child for child in reversed(node.named_children) if child not in left_out]


class Walk:
    def __init__(self, source: bytes) -> None:
        self.source = source
        self.facts = Facts(runnable=source.startswith(b"#!/"))
        self.comments: list[tuple[int, int]] = []
        # A name may be bound after its use, so these are looked up once the walk is over.
        self._calls: list[tuple[int, Scope, Sequence[str], bool]] = []
        self._bases: list[tuple[int, Scope, Sequence[Sequence[str]]]] = []
        self._comment_ending_on: dict[int, Node] = {}

    def run(self, root: Node, handlers: Mapping[str, Handler]) -> None:
        waiting = [(root, Scope("module"))]
        while waiting:
            node, scope = waiting.pop()
            kind = node.type
            if kind in _COMMENTS:
                self._note_comment(node)
            elif inner := (handlers[kind](self, node, scope) if kind in handlers else scope):
                waiting += [(child, inner) for child in reversed(node.named_children)]
        calls = (
            Call(line, scope.caller, parts[-1], scope.chain(parts, past_values=past_values))
            for line, scope, parts, past_values in self._calls
        )
        self.facts.calls = list(dict.fromkeys(calls))
        for index, scope, bases in self._bases:
            chains = " ".join(scope.chain(parts) or VALUE for parts in bases)
            self.facts.symbols[index] = self.facts.symbols[index]._replace(bases=chains)

    def _note_comment(self, node: Node) -> None:
        self.comments.append(node.byte_range)
        if not self.source[node.start_byte - node.start_point[1] : node.start_byte].strip():
            # Rust's doc comments include their line end.
            self._comment_ending_on[node.end_point[0] + bool(node.end_point[1])] = node

    def text(self, node: Node | None) -> str:
        return self.source[node.start_byte : node.end_byte].decode(errors="replace") if node else ""

    def field(self, node: Node, name: str) -> str:
        return self.text(node.child_by_field_name(name))

    def parts(self, node: Node | None, access: Mapping[str, tuple[str, str]], names: Collection[str]) -> list[str]:
        """`a.b.c` as a list. `access` gives, for each type of node that has them, its left and right field."""
        parts = []
        while node and node.type in access:
            left, right = access[node.type]
            if right:
                parts.append(self.field(node, right))
            node = node.child_by_field_name(left)
        parts.append(self.text(node) if node and node.type in names else VALUE)
        return parts[::-1]

    def comment_above(self, line: int) -> str:
        found = []
        while comment := self._comment_ending_on.get(line - 1):
            found.append(self.text(comment).strip())
            line = line_of(comment)
        return _COMMENT_MARKS.sub("", "\n".join(reversed(found)))

    def carry_comment(self, node: Node) -> None:
        """Let a comment above this attribute or decorator describe what follows it."""
        if (comment := self._comment_ending_on.get(line_of(node) - 1)) and not self._comment_ending_on.get(
            node.end_point[0] + 1
        ):
            self._comment_ending_on[node.end_point[0] + 1] = comment

    def define(
        self,
        scope: Scope,
        node: Node,
        name: str,
        kind: str,
        *,
        body: Node | None = None,
        doc: str = "",
        bases: Sequence[Sequence[str]] = (),
    ) -> None:
        """Add a symbol. Its signature is what precedes `body`; a variable has none, since values may be secret."""
        if not name or name == "_":
            return
        head = self.source[node.start_byte : body.start_byte].decode(errors="replace") if body else name
        if bases:
            self._bases.append((len(self.facts.symbols), scope, bases))
        qualified = dotted(scope.name, name)
        scope.bind(name, qualified)
        doc = doc or self.comment_above(line_of(node))
        self.facts.symbols.append(
            Symbol(qualified, kind, line_of(node), node.end_point[0] + 1, _summary(head).rstrip(" :="), _summary(doc))
        )

    def bring(self, scope: Scope, node: Node, module: str, name: str = "", alias: str = "") -> None:
        """Add an import."""
        if alias == "*":
            alias = dotted(scope.module.name, alias)
        elif alias:
            head = alias.partition(".")[0]
            scope.bind(head, dotted(scope.name, head))
            alias = dotted(scope.name, alias)
        # A module may be a URL with a token in it.
        self.facts.imports.append(Import(line_of(node), clean(module) if "//" in module else module, name, alias))

    def shadow(self, scope: Scope, names: Iterator[Node]) -> None:
        for name in names:
            scope.bind(self.text(name), None)

    def call(self, scope: Scope, node: Node, parts: Sequence[str], *, past_values: bool = False) -> None:
        if parts[-1] != VALUE:
            self._calls.append((line_of(node), scope, parts, past_values))

    def without_comments(self) -> str:
        """The source with its comments blanked, line for line."""
        kept, position = [], 0
        for start, end in sorted(self.comments):
            if start >= position:
                kept += [self.source[position:start], b" " + b"\n" * self.source.count(b"\n", start, end)]
                position = end
        return b"".join([*kept, self.source[position:]]).decode(errors="replace")


def _summary(text: str) -> str:
    return " ".join(clean(text.strip(), limit=_SUMMARY_BYTES).split()) if text else ""
