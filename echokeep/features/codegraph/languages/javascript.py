"""JavaScript and TypeScript, with ES modules and CommonJS."""

from collections.abc import Iterator

from tree_sitter import Node

from echokeep.features.codegraph.facts import SUPER, Import, dotted
from echokeep.features.codegraph.languages.walk import Handler, Scope, Walk, inside, line_of

_ACCESS = {"member_expression": ("object", "property")}
_NAMES = ("identifier", "this", "super")
_LITERALS = ("arrow_function", "function_expression", "generator_function")
_DECLARED = ("function_declaration", "generator_function_declaration")
_FIELDS = ("public_field_definition", "field_definition")
_TYPES = {"interface_declaration": "interface", "type_alias_declaration": "type", "enum_declaration": "enum"}
_EXPORTS = ("exports", "module.exports")


def _bound(pattern: Node | None) -> Iterator[Node]:
    wanted = ("identifier", "shorthand_property_identifier_pattern")
    return inside(pattern, wanted, skip=("type", "right", "key", "decorator"))


def _string(walk: Walk, node: Node | None) -> str:
    return walk.text(node)[1:-1] if node and node.type == "string" else ""


def _loaded(walk: Walk, node: Node | None) -> str:
    """The module of `require("m")` or `await import("m")`."""
    if node and node.type == "await_expression":
        node = node.named_children[-1]
    if not node or node.type != "call_expression" or walk.field(node, "function") not in ("require", "import"):
        return ""
    arguments = node.child_by_field_name("arguments")
    return _string(walk, arguments.named_child(0)) if arguments and arguments.named_child_count else ""


def _given_name(walk: Walk, node: Node) -> tuple[Node, str]:
    """The name that a function or class expression gets from where it stands, and the node that gives it."""
    parent = node.parent
    if parent and parent.type in ("variable_declarator", *_FIELDS):
        name = parent.child_by_field_name("name") or parent.child_by_field_name("property")
        if name and name.type.endswith("identifier"):
            return parent, walk.text(name)
    if parent and parent.type == "export_statement":
        return node, walk.field(node, "name") or "default"
    if parent and parent.type == "assignment_expression":
        owner, _, name_given = (left := walk.field(parent, "left")).rpartition(".")
        if left == "module.exports":
            return parent, walk.field(node, "name") or "default"
        if owner in _EXPORTS:
            return parent, name_given
    if parent and parent.type == "pair" and _is_exported(walk, parent.parent):
        return parent, key if (key := walk.field(parent, "key")).isidentifier() else ""
    return node, ""


def _is_exported(walk: Walk, literal: Node | None) -> bool:
    parent = literal.parent if literal else None
    return bool(parent and parent.type == "assignment_expression" and walk.field(parent, "left") == "module.exports")


def _function(walk: Walk, node: Node, scope: Scope) -> Scope:
    holder, name = _given_name(walk, node) if node.type in _LITERALS else (node, walk.field(node, "name"))
    is_member = scope.kind == "class" and (node.type == "method_definition" or holder.type in _FIELDS)
    if node.type == "method_definition" and not (
        (is_member or _is_exported(walk, node.parent)) and name.lstrip("#").replace("$", "_").isidentifier()
    ):
        name = ""
    walk.define(scope, holder, name, "method" if is_member else "function", body=node.child_by_field_name("body"))
    inner = scope.enter("function", name)
    if is_member or node.type != "arrow_function":
        inner.bind("this", f"{scope.name}." if is_member else None)
        inner.bind("super", dotted(scope.name, SUPER) if is_member else None)
    if node.type in _LITERALS and (own := walk.field(node, "name")) and own != name:
        inner.bind(own, None)
    listed = node.child_by_field_name("parameters")
    for parameter in listed.named_children if listed else node.children_by_field_name("parameter"):
        walk.shadow(inner, _bound(parameter.child_by_field_name("pattern") or parameter))
    return inner


def _class(walk: Walk, node: Node, scope: Scope) -> Scope:
    holder, name = _given_name(walk, node) if node.type == "class" else (node, walk.field(node, "name"))
    heritage = [base for child in node.children if child.type == "class_heritage" for base in child.named_children]
    bases = [
        walk.parts(base.child_by_field_name("value") or base, _ACCESS, _NAMES)
        for base in heritage
        if base.type not in ("implements_clause", "comment")
    ]
    walk.define(scope, holder, name, "class", body=node.child_by_field_name("body"), bases=bases)
    return scope.enter("class", name)


def _type(walk: Walk, node: Node, scope: Scope) -> None:
    body = node.child_by_field_name("body") or node.child_by_field_name("value")
    walk.define(scope, node, walk.field(node, "name"), _TYPES[node.type], body=body)


def _namespace(walk: Walk, node: Node, scope: Scope) -> Scope:
    walk.define(scope, node, name := walk.field(node, "name"), "module", body=node.child_by_field_name("body"))
    return scope.enter("function", name)


def _variable(walk: Walk, node: Node, scope: Scope) -> Scope | None:
    target, value = node.child_by_field_name("name"), node.child_by_field_name("value")
    if not target or (value and value.type in (*_LITERALS, "class")):
        return scope
    member = ""
    if value and value.type == "member_expression":
        member = walk.field(value, "property")
        value = value.child_by_field_name("object")
    if module := _loaded(walk, value):
        for part in target.named_children or [target]:
            alias = walk.field(part, "value") or walk.text(part)
            name = "" if part == target else walk.field(part, "key") or alias
            if alias.replace("$", "_").isidentifier():
                walk.bring(scope, node, module, dotted(member, name), alias)
            else:
                walk.bring(scope, node, module)
                walk.shadow(scope, _bound(part))
        return None
    if scope.kind == "module":
        for bound in _bound(target):
            walk.define(scope, node, walk.text(bound), "variable")
    else:
        walk.shadow(scope, _bound(target))
    return scope


def _binding(field: str) -> Handler:
    def handle(walk: Walk, node: Node, scope: Scope) -> Scope:
        walk.shadow(scope, _bound(node.child_by_field_name(field)))
        return scope

    return handle


def _import(walk: Walk, node: Node, scope: Scope) -> None:
    module = _string(walk, next(inside(node.child_by_field_name("source") or node, ("string",)), None))
    kinds = ("import_specifier", "namespace_import", "import_require_clause", "identifier")
    items = list(inside(node, kinds))
    for item in items if module else ():
        if item.type == "import_specifier":
            name = walk.field(item, "name")
            walk.bring(scope, node, module, name, walk.field(item, "alias") or name)
        elif item.type == "identifier":
            walk.bring(scope, node, module, "default", walk.text(item))
        else:
            walk.bring(scope, node, module, alias=walk.text(item.named_child(0)))
    if module and not items:
        walk.bring(scope, node, module)


def _rename(walk: Walk, node: Node, name: str, alias: str) -> None:
    if name and name != alias:
        walk.facts.imports.append(Import(line_of(node), "", name, alias))


def _default_name(walk: Walk, value: Node | None) -> str:
    return "" if not value else walk.text(value) if value.type == "identifier" else walk.field(value, "name")


def _export(walk: Walk, node: Node, scope: Scope) -> Scope:
    module = _string(walk, node.child_by_field_name("source"))
    clauses = [child for child in node.named_children if child.type in ("export_clause", "namespace_export")]
    for item in (item for clause in clauses for item in clause.named_children if item.type != "comment"):
        name = walk.field(item, "name")
        alias = walk.field(item, "alias") or name or walk.text(item)
        if module:
            walk.bring(scope, node, module, name, alias)
        else:
            _rename(walk, node, name, alias)
    if module and not clauses:
        walk.bring(scope, node, module, alias="*")
    if any(child.type == "default" for child in node.children):
        value = node.child_by_field_name("declaration") or node.child_by_field_name("value")
        _rename(walk, node, _default_name(walk, value), "default")
    return scope


def _assignment(walk: Walk, node: Node, scope: Scope) -> Scope:
    left, value = walk.field(node, "left"), node.child_by_field_name("right")
    owner, _, name = left.rpartition(".")
    if left == "module.exports" and value:
        if module := _loaded(walk, value):
            walk.bring(scope, node, module, alias="*")
        _rename(walk, node, _default_name(walk, value), "default")
        for pair in value.named_children if value.type == "object" else ():
            if (given := pair.child_by_field_name("value")) and given.type == "identifier":
                _rename(walk, node, walk.text(given), walk.field(pair, "key"))
    elif owner in _EXPORTS and value and value.type == "identifier":
        _rename(walk, node, walk.text(value), name)
    return scope


def _call(walk: Walk, node: Node, scope: Scope) -> Scope:
    if module := _loaded(walk, node):
        walk.bring(scope, node, module)
    else:
        function = node.child_by_field_name("function") or node.child_by_field_name("constructor")
        walk.call(scope, node, walk.parts(function, _ACCESS, _NAMES))
    return scope


def _element(walk: Walk, node: Node, scope: Scope) -> Scope:
    parts = walk.parts(node.child_by_field_name("name"), _ACCESS, _NAMES)
    # A lower-case tag is HTML.
    if parts[-1][:1].isupper():
        walk.call(scope, node, parts)
    return scope


HANDLERS: dict[str, Handler] = {
    **dict.fromkeys((*_LITERALS, *_DECLARED, "method_definition"), _function),
    **dict.fromkeys(("class", "class_declaration", "abstract_class_declaration"), _class),
    **dict.fromkeys(_TYPES, _type),
    **dict.fromkeys(("call_expression", "new_expression"), _call),
    **dict.fromkeys(("jsx_opening_element", "jsx_self_closing_element"), _element),
    "internal_module": _namespace,
    "variable_declarator": _variable,
    "for_in_statement": _binding("left"),
    "catch_clause": _binding("parameter"),
    "import_statement": _import,
    "export_statement": _export,
    "assignment_expression": _assignment,
}
