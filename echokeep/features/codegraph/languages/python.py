"""Python."""

from tree_sitter import Node

from echokeep.features.codegraph.facts import SUPER, dotted
from echokeep.features.codegraph.languages.walk import Handler, Scope, Walk, inside

_ACCESS = {"attribute": ("object", "attribute")}
_BASE = _ACCESS | {"subscript": ("value", "")}
_NAME = ("identifier",)
_COMPREHENSIONS = ("list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression")


def _docstring(walk: Walk, body: Node | None) -> str:
    first = body.named_child(0) if body and body.named_child_count else None
    if not first or first.type != "expression_statement" or first.children[0].type != "string":
        return ""
    walk.comments.append(first.byte_range)
    return "".join(map(walk.text, inside(first, ("string_content",))))


def _bound(target: Node | None) -> list[Node]:
    found = inside(target, ("identifier", "attribute", "subscript"), skip=("type", "value"))
    return [node for node in found if node.type == "identifier"]


def _function(walk: Walk, node: Node, scope: Scope) -> Scope:
    name, body = walk.field(node, "name"), node.child_by_field_name("body")
    is_method = scope.kind == "class"
    walk.define(scope, node, name, "method" if is_method else "function", body=body, doc=_docstring(walk, body))
    inner = scope.enter("function", name)
    parameters = _bound(node.child_by_field_name("parameters"))
    if is_method and name and parameters and (first := walk.text(parameters[0])) in ("self", "cls"):
        inner.bind(first, scope.name + "." * (first == "self"))
        inner.bind(SUPER, dotted(scope.name, SUPER))
        del parameters[0]
    walk.shadow(inner, iter(parameters))
    return inner


def _class(walk: Walk, node: Node, scope: Scope) -> Scope:
    name, body, listed = (node.child_by_field_name(part) for part in ("name", "body", "superclasses"))
    arguments = listed.named_children if listed else ()
    bases = [walk.parts(base, _BASE, _NAME) for base in arguments if base.type not in ("keyword_argument", "comment")]
    walk.define(scope, node, walk.text(name), "class", body=body, doc=_docstring(walk, body), bases=bases)
    return scope.enter("class", walk.text(name))


def _assignment(walk: Walk, node: Node, scope: Scope) -> Scope:
    names = _bound(node.child_by_field_name("left"))
    if scope.kind == "function":
        walk.shadow(scope, iter(names))
    else:
        for name in names:
            walk.define(scope, node, walk.text(name), "variable")
    return scope


def _binding(field: str) -> Handler:
    def handle(walk: Walk, node: Node, scope: Scope) -> Scope:
        walk.shadow(scope, iter(_bound(node.child_by_field_name(field))))
        return scope

    return handle


def _pattern(walk: Walk, node: Node, scope: Scope) -> Scope:
    captures = (child for child in node.named_children if child.type == "dotted_name" and child.child_count == 1)
    walk.shadow(scope, captures)
    return scope


def _imported(walk: Walk, node: Node) -> list[tuple[Node, str, str]]:
    found = []
    for item in node.children_by_field_name("name"):
        name = dotted(*map(walk.text, inside(item, _NAME, skip=("alias",))))
        found.append((item, name, walk.field(item, "alias") or name))
    return found


def _import(walk: Walk, node: Node, scope: Scope) -> None:
    for item, module, alias in _imported(walk, node):
        walk.bring(scope, item, module, alias=alias)


def _import_from(walk: Walk, node: Node, scope: Scope) -> None:
    module = "".join(walk.field(node, "module_name").replace("\\", "").split())
    for _, name, alias in _imported(walk, node) or [(node, "", "*")]:
        walk.bring(scope, node, module, name, alias)


def _call(walk: Walk, node: Node, scope: Scope) -> Scope:
    function = node.child_by_field_name("function")
    if function and function.type == "attribute" and walk.field(function, "object") == "super()":
        walk.call(scope, node, [SUPER, walk.field(function, "attribute")])
    else:
        walk.call(scope, node, walk.parts(function, _ACCESS, _NAME))
    return scope


def _decorator(walk: Walk, node: Node, scope: Scope) -> Scope:
    if node.named_child_count:
        walk.call(scope, node, walk.parts(node.named_child(0), _ACCESS, _NAME))
    return scope


def _if(walk: Walk, node: Node, scope: Scope) -> Scope:
    if scope.kind == "module":
        test = walk.field(node, "condition")
        walk.facts.runnable |= "__name__" in test and "__main__" in test and "==" in test
    return scope


HANDLERS: dict[str, Handler] = {
    "function_definition": _function,
    "lambda": _function,
    "class_definition": _class,
    "assignment": _assignment,
    "for_statement": _binding("left"),
    "for_in_clause": _binding("left"),
    "as_pattern": _binding("alias"),
    "named_expression": _binding("name"),
    "case_pattern": _pattern,
    "keyword_pattern": _pattern,
    "import_statement": _import,
    "import_from_statement": _import_from,
    "call": _call,
    "decorator": _decorator,
    "if_statement": _if,
    **dict.fromkeys(_COMPREHENSIONS, lambda walk, node, scope: scope.enter("function", None)),
}
