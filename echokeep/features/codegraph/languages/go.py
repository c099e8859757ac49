"""Go."""

import re

from tree_sitter import Node

from echokeep.features.codegraph.languages.walk import Handler, Scope, Walk, inside

_ACCESS = {
    "selector_expression": ("operand", "field"),
    "qualified_type": ("package", "name"),
    "generic_type": ("type", ""),
}
_NAMES = ("identifier", "type_identifier", "package_identifier")
_VERSION = re.compile(r"[/.]v\d+$")
_KINDS = {"struct_type": "struct", "interface_type": "interface"}


def _function(walk: Walk, node: Node, scope: Scope) -> Scope:
    name, receiver = walk.field(node, "name"), node.child_by_field_name("receiver")
    owner = walk.text(next(inside(receiver, ("type_identifier",)), None))
    if owner:
        scope = scope.enter("class", owner)
    walk.define(scope, node, name, "method" if owner else "function", body=node.child_by_field_name("body"))
    walk.facts.runnable |= name == "main" and not owner
    inner = scope.enter("function", name)
    for variable in inside(receiver, ("identifier",)):
        inner.bind(walk.text(variable), f"{owner}.")
    for listed in ("parameters", "result"):
        walk.shadow(inner, inside(node.child_by_field_name(listed), ("identifier",), skip=("type",)))
    return inner


def _type(walk: Walk, node: Node, scope: Scope) -> None:
    body = node.child_by_field_name("type")
    walk.define(scope, node, walk.field(node, "name"), _KINDS.get(body.type if body else "", "type"))


def _variable(walk: Walk, node: Node, scope: Scope) -> Scope:
    names = (name for name in node.children_by_field_name("name") if name.is_named)
    if scope.kind == "module":
        for name in names:
            walk.define(scope, node, walk.text(name), "variable")
    else:
        walk.shadow(scope, names)
    return scope


def _local(walk: Walk, node: Node, scope: Scope) -> Scope:
    names = node.child_by_field_name("left") or node.child_by_field_name("alias")
    walk.shadow(scope, inside(names, ("identifier",)))
    return scope


def _import(walk: Walk, node: Node, scope: Scope) -> None:
    module = walk.field(node, "path")[1:-1]
    alias = walk.field(node, "name") or _VERSION.sub("", module).rpartition("/")[2]
    walk.bring(scope, node, module, alias={".": "*", "_": ""}.get(alias, alias))


def _call(walk: Walk, node: Node, scope: Scope) -> Scope:
    # The grammar cannot tell `F[T](x)` from a conversion.
    function = node.child_by_field_name("function") or node.child_by_field_name("type")
    walk.call(scope, node, walk.parts(function, _ACCESS, _NAMES))
    return scope


HANDLERS: dict[str, Handler] = {
    **dict.fromkeys(("function_declaration", "method_declaration", "func_literal"), _function),
    **dict.fromkeys(("type_spec", "type_alias"), _type),
    **dict.fromkeys(("var_spec", "const_spec"), _variable),
    **dict.fromkeys(("short_var_declaration", "range_clause", "receive_statement", "type_switch_statement"), _local),
    **dict.fromkeys(("call_expression", "type_conversion_expression", "composite_literal"), _call),
    "import_spec": _import,
}
