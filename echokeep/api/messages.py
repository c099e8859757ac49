"""How requests and replies are declared, and how they become JSON and come back.

Every hook imports this module, so it loads neither `typing` nor `dataclasses`.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar, Generic, TypeVar, dataclass_transform

    Reply = TypeVar("Reply")

    @dataclass_transform(kw_only_default=True)
    class Message:
        """Annotated fields that are given by keyword. It costs a fiftieth of a dataclass to define."""

    class Request(Message, Generic[Reply]):
        """The arguments of an operation: `class Show(Request[Shown], operation="show")`."""

        operation: ClassVar[str]
        reply_type: ClassVar[Any]

        def __init_subclass__(cls, *, operation: str) -> None: ...

else:

    class Message:
        def __init__(self, **fields):
            vars(self).update(fields)

    class Request(Message):
        def __class_getitem__(cls, reply_type):
            return type(cls.__name__, (cls,), {"reply_type": reply_type})

        def __init_subclass__(cls, *, operation=""):
            cls.operation = operation


def as_json(value: "Any") -> "Any":
    """A request or a reply as plain dicts and lists."""
    if isinstance(value, dict):
        return {key: as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(as_json, value))
    if isinstance(value, Message):
        return as_json(vars(value))
    if fields := getattr(value, "__dataclass_fields__", None):
        return {name: as_json(getattr(value, name)) for name in fields}
    return str(value) if _is_path(value) else value


def from_json(hint: "Any", value: "Any") -> "Any":
    """The value as the type that `hint` names. Keys that only a newer daemon knows are left out."""
    if isinstance(value, str):
        return next((kind(value) for kind in (hint, *getattr(hint, "__args__", ())) if _is_path(kind)), value)
    if not isinstance(value, dict | list):
        return value
    if fields := _fields(hint):
        return hint(**{name: from_json(fields[name], item) for name, item in dict(value).items() if name in fields})
    container, parts = getattr(hint, "__origin__", None), list(getattr(hint, "__args__", []))
    if container is dict:
        return {key: from_json(parts[1], item) for key, item in dict(value).items()}
    if container is tuple and parts[-1] is not Ellipsis:
        return tuple(map(from_json, parts, value))
    if container in (list, tuple):
        return container(from_json(parts[0], item) for item in value)
    # What is left is a union, which holds at most one type that is not a plain value.
    shaped = [part for part in parts if _fields(part) or hasattr(part, "__origin__")]
    return from_json(shaped[0], value) if shaped else value


def reply_to(request: "Request[Reply]", answer: object) -> "Reply":
    """The daemon's JSON answer as the type that the request declares."""
    reply: Reply = from_json(request.reply_type, answer)
    return reply


def _is_path(value_or_type: object) -> bool:
    return hasattr(value_or_type, "__fspath__")


def _fields(hint: "Any") -> dict[str, object]:
    if not (isinstance(hint, type) and (issubclass(hint, Message) or hasattr(hint, "__dataclass_fields__"))):
        return {}
    return {name: kind for base in hint.__mro__[::-1] for name, kind in getattr(base, "__annotations__", {}).items()}
