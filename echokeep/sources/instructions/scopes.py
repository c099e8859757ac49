"""The files that a rule applies to, as globs relative to the checkout. One that starts with `!` excludes."""

import re

from echokeep.base.front_matter import FrontMatter

# Those of Claude Code, Cursor and Copilot, as `read_front_matter` spells them.
GLOB_KEYS = ("paths", "globs", "applyto")
# A comma in braces does not end a glob.
_GLOB = re.compile(r"(?:\{[^{}]*+\}|[^,\n])++")
_NO_GLOB = ("", "null", "~", "none", "[]")
_EVERYTHING = ("**", "**/*", "*")


def scope_of(matter: FrontMatter, folder: str) -> tuple[str, ...]:
    """The scope of a file that belongs to `folder`. Empty for the whole project."""
    always = matter.fields.get("alwaysapply", "").lower().startswith("true")
    values = [] if always else [value for key in GLOB_KEYS for value in matter.as_list(key)]
    written = [glob for value in values for glob in _globs(value)]
    prefix = re.sub(r"[*?[{]", r"[\g<0>]", f"{folder}/") if folder else ""
    wanted = [glob for glob in written if not glob.startswith("!")]
    if not wanted or set(wanted).intersection(_EVERYTHING):
        included = [f"{prefix}**"] if folder else []
    else:
        included = [placed for glob in wanted for placed in _placed(glob, prefix)]
    excluded = [f"!{placed}" for glob in written if glob.startswith("!") for placed in _placed(glob[1:], prefix)]
    return tuple(dict.fromkeys([*included, *excluded]))


def _globs(value: str) -> list[str]:
    found = (glob.strip().strip("\"'`“”").strip() for glob in _GLOB.findall(re.split(r"(?:^|\s)#\s", value)[0]))
    return [re.sub(r"\s*+,\s*+", ",", glob) for glob in found if glob.lower() not in _NO_GLOB]


def _placed(glob: str, prefix: str) -> list[str]:
    """As in a .gitignore: a glob with no slash matches at any depth, and a folder stands for all that it holds."""
    if "/" not in glob.rstrip("/") and not glob.startswith("**"):
        glob = f"**/{glob}"
    glob = re.sub(r"(?<![^/])\*\*(?=[^/])", "**/*", glob.removeprefix("./").lstrip("/"))
    # A nested file's globs are often written from the top of the repository.
    glob = glob if glob.startswith(prefix) else prefix + glob
    if glob.endswith("/"):
        return [f"{glob}**"]
    return [glob] if re.search(r"[*.][^/]*$", glob) else [glob, f"{glob}/**"]
