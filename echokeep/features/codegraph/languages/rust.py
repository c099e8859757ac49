"""Rust."""

from tree_sitter import Node

from echokeep.features.codegraph.facts import Import, dotted
from echokeep.features.codegraph.languages.walk import VALUE, Handler, Scope, Walk, inside, line_of

_PATH = {
    "scoped_identifier": ("path", "name"),
    "scoped_type_identifier": ("path", "name"),
    "generic_function": ("function", ""),
    "generic_type": ("type", ""),
    "generic_type_with_turbofish": ("type", ""),
    "reference_type": ("type", ""),
}
_NAMES = ("identifier", "type_identifier", "self", "super", "crate")
_ITEMS = {
    "struct_item": "struct",
    "union_item": "struct",
    "enum_item": "enum",
    "type_item": "type",
    "const_item": "variable",
    "static_item": "variable",
}
# `self` the value, as opposed to `self` the module.
_RECEIVER = "<self>"


def _shadow(walk: Walk, scope: Scope, pattern: Node | None) -> None:
    found = inside(
        pattern, ("identifier", "shorthand_field_identifier", "scoped_identifier"), skip=("type", "condition")
    )
    walk.shadow(scope, (node for node in found if node.type != "scoped_identifier"))


def _function(walk: Walk, node: Node, scope: Scope) -> Scope:
    name, is_method = walk.field(node, "name"), scope.kind == "class"
    walk.define(scope, node, name, "method" if is_method else "function", body=node.child_by_field_name("body"))
    walk.facts.runnable |= name == "main" and not scope.name
    inner = scope.enter("function", name)
    if is_method:
        inner.bind("Self", scope.name)
        inner.bind(_RECEIVER, f"{scope.name}.")
    _shadow(walk, inner, node.child_by_field_name("parameters"))
    return inner


def _item(walk: Walk, node: Node, scope: Scope) -> Scope:
    walk.define(scope, node, walk.field(node, "name"), _ITEMS[node.type], body=node.child_by_field_name("body"))
    return scope


def _macro(walk: Walk, node: Node, scope: Scope) -> None:
    walk.define(scope, node, walk.field(node, "name"), "macro")


def _trait(walk: Walk, node: Node, scope: Scope) -> Scope:
    walk.define(scope, node, name := walk.field(node, "name"), "trait", body=node.child_by_field_name("body"))
    return scope.enter("class", name)


def _impl(walk: Walk, node: Node, scope: Scope) -> Scope:
    name = walk.parts(node.child_by_field_name("type"), _PATH, (*_NAMES, "primitive_type"))[-1]
    return scope.enter("class", None if name == VALUE else name)


def _from_file(scope: Scope, parts: list[str]) -> str:
    """A path as the file's own module would write it, though it may stand in an inline one."""
    inline = scope.module.name.split(".") if scope.module.name else []
    if not inline or parts[0] not in ("self", "super"):
        return "::".join(parts)
    parts = parts[parts[0] == "self" :]
    while inline and parts[:1] == ["super"]:
        inline, parts = inline[:-1], parts[1:]
    return "::".join(parts if parts[:1] == ["super"] else ["self", *inline, *parts])


def _module(walk: Walk, node: Node, scope: Scope) -> Scope | None:
    name, body = walk.field(node, "name"), node.child_by_field_name("body")
    if body:
        walk.define(scope, node, name, "module", body=body)
        return scope.enter("module", name)
    module, above = _from_file(scope, ["self", name]), node.prev_named_sibling
    while above and above.type == "attribute_item":
        if walk.text(next(inside(above, ("identifier",)), None)) == "path":
            module = "./" + walk.text(next(inside(above, ("string_content",)), None))
        above = above.prev_named_sibling
    walk.bring(scope, node, module, alias=name)
    return None


def _use(walk: Walk, node: Node, scope: Scope) -> None:
    def path(of: Node | None) -> list[str]:
        return [part for part in walk.parts(of, _PATH, _NAMES) if part != VALUE]

    waiting: list[tuple[Node | None, list[str]]] = [(node.child_by_field_name("argument"), [])]
    while waiting:
        item, prefix = waiting.pop()
        if not item or item.type.endswith("comment"):
            continue
        if item.type == "scoped_use_list":
            waiting.append((item.child_by_field_name("list"), prefix + path(item.child_by_field_name("path"))))
        elif item.type == "use_list":
            waiting += [(child, prefix) for child in reversed(item.named_children)]
        else:
            wraps = item.type in ("use_as_clause", "use_wildcard")
            parts = prefix + path(next(iter(item.named_children), None) if wraps else item)
            parts = parts[:-1] if prefix and parts[-1] == "self" else parts
            if parts:
                alias = "*" if item.type == "use_wildcard" else walk.field(item, "alias") or parts[-1]
                walk.bring(scope, node, _from_file(scope, parts), alias=alias)


def _mention(walk: Walk, node: Node, scope: Scope, parts: list[str]) -> None:
    """A path such as `crate::store::open` depends on a module without any `use`."""
    if len(parts) > 1 and parts[0][:1].islower() and parts[0] not in ("std", "core") and VALUE not in parts:
        alias = dotted(scope.module.name, *parts[:-1])
        walk.facts.imports.append(Import(line_of(node), _from_file(scope, parts[:-1]), "", alias, implicit=True))


def _path(walk: Walk, node: Node, scope: Scope) -> None:
    _mention(walk, node, scope, walk.parts(node, _PATH, _NAMES))


def _call(walk: Walk, node: Node, scope: Scope) -> Scope:
    function = next(filter(None, map(node.child_by_field_name, ("function", "macro", "name"))), None)
    if function and function.type == "generic_function":
        function = function.child_by_field_name("function")
    if function and function.type == "field_expression":
        receiver = _RECEIVER if walk.field(function, "value") == "self" else VALUE
        walk.call(scope, node, [receiver, walk.field(function, "field")])
    else:
        parts = walk.parts(function, _PATH, _NAMES)
        walk.call(scope, node, parts, past_values=len(parts) > 1)
    return scope


def _tokens(walk: Walk, node: Node, scope: Scope) -> Scope:
    """The arguments of a macro are not parsed, but `name(` among them is a call all the same."""
    tokens = node.children
    for index, token in enumerate(tokens):
        if token.type != "token_tree" or not walk.source.startswith(b"(", token.start_byte) or index < 2:
            continue
        first = index - 1
        while first >= 2 and tokens[first - 1].type == "::":
            first -= 2
        parts = [walk.text(part) if part.type in _NAMES else VALUE for part in tokens[first:index:2]]
        before = tokens[first - 1].type
        if before == ".":
            walk.call(scope, token, [_RECEIVER if tokens[first - 2].type == "self" else VALUE, parts[-1]])
        elif before not in ("fn", "struct"):
            _mention(walk, token, scope, parts)
            walk.call(scope, token, parts, past_values=len(parts) > 1)
    return scope


def _pattern(walk: Walk, node: Node, scope: Scope) -> Scope:
    _shadow(walk, scope, node.child_by_field_name("pattern"))
    return scope


def _attribute(walk: Walk, node: Node, scope: Scope) -> None:
    walk.carry_comment(node)


HANDLERS: dict[str, Handler] = {
    **dict.fromkeys(("function_item", "function_signature_item", "closure_expression"), _function),
    **dict.fromkeys(_ITEMS, _item),
    **dict.fromkeys(("let_declaration", "let_condition", "for_expression", "match_arm"), _pattern),
    **dict.fromkeys(("call_expression", "macro_invocation", "struct_expression"), _call),
    **dict.fromkeys(("scoped_identifier", "scoped_type_identifier"), _path),
    "macro_definition": _macro,
    "trait_item": _trait,
    "impl_item": _impl,
    "mod_item": _module,
    "use_declaration": _use,
    "token_tree": _tokens,
    "attribute_item": _attribute,
}
