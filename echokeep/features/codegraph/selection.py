"""Which files are source code worth parsing."""

import re

_LANGUAGES = {
    "py": "python",
    "go": "go",
    "rs": "rust",
    **dict.fromkeys(("js", "jsx", "mjs", "cjs"), "javascript"),
    **dict.fromkeys(("ts", "tsx", "mts", "cts"), "typescript"),
}
_VENDORED = re.compile(
    r"(?:^|/)(?:node_modules|bower_components|_?vendor(?:ed)?|third[_-]?party|site-packages|\.venv|\.yarn)/"
)
_GENERATED_NAME = re.compile(r"(?:[.-]min\.[cm]?js|\.bundle\.js|_pb2(?:_grpc)?\.py|\.pb(?:\.gw)?\.go)$|(?:^|/)dist/")
_GENERATED_MARK = re.compile(
    rb"^[ \t]{0,8}(?:#|//|/?\*|\"\"\").{0,200}"
    rb"(?:@generated|generated.{0,200}do not (?:edit|modify)|do not (?:edit|modify).{0,200}generated"
    rb"|(?:file|code) (?:is|was) (?:auto-?|automatically )generated)",
    re.IGNORECASE | re.MULTILINE,
)
_TEST = re.compile(r"(?:^|/)(?:(?:tests?|__tests__|spec)/|test_[^/]*$|conftest\.py$)|(?:_test|\.test|\.spec)\.\w+$")
# Lock files, manifests, settings, data and prose change all the time, and stay what they were.
_NO_PROGRAM = re.compile(
    r"(?:\.(?:lockb?|lockfile|sum|mod|resolved|jsonc?|jsonl|toml|ya?ml|ini|cfg|xml|txt|in|csv|tsv|snap|svg|po|log"
    r"|mdx?|rst|adoc)|(?:^|/)(?:\.[^/]*|CHANGELOG|CHANGES|NEWS|VERSION|Gemfile|Pipfile|CODEOWNERS))$"
)
_MINIFIED_LINE_BYTES = 1000


def language_of(path: str) -> str | None:
    _, dot, suffix = path.rpartition(".")
    return _LANGUAGES.get(suffix) if dot else None


def unit_of(path: str) -> str:
    """What an import names: the file, or in Go its folder."""
    return f"{path.rpartition('/')[0] or '.'}/" if path.endswith(".go") else path


def is_test(path: str) -> bool:
    return bool(_TEST.search(path))


def skipped_by_name(path: str) -> str | None:
    return "vendored" if _VENDORED.search(path) else "generated" if _GENERATED_NAME.search(path) else None


def is_program(path: str) -> bool:
    """Whether an entry that only names this file is likely to be about what it holds."""
    return not (_NO_PROGRAM.search(path) or skipped_by_name(path))


def looks_generated(source: bytes) -> bool:
    return len(source) > _MINIFIED_LINE_BYTES * (source.count(b"\n") + 2) or bool(_GENERATED_MARK.search(source[:1500]))
