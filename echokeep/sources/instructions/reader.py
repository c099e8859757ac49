"""One instruction file becomes a draft for each rule."""

import re
from dataclasses import dataclass

from echokeep.base.front_matter import FrontMatter, read_front_matter
from echokeep.model.entries import Draft
from echokeep.model.rules import STEP, split_rules, without_comments, without_private
from echokeep.sources.instructions.scopes import GLOB_KEYS

ROLE = "instructions"
SCOPE_TAG = "scope:"
_KEYS = {*GLOB_KEYS, "description", "alwaysapply", "name", "title"}
_CODE_OR_IMPORT = re.compile(
    r"^ *+(`{3,}+|~{3,}+)[^`\n]*+\n(?:.*?^ *+\1|.*)|`[^`\n]++`|(?<![^\s(*])@(?P<path>(?:\\ |[^\s`*()<>])++)",
    re.DOTALL | re.MULTILINE,
)


@dataclass(frozen=True)
class Instructions:
    matter: FrontMatter
    private: list[str]

    @classmethod
    def of(cls, text: str) -> "Instructions":
        public, private = without_private(text)
        matter = read_front_matter(public)
        # Lines between two rules that name none of the clients' keys are text.
        is_matter = _KEYS & matter.fields.keys() or (public.startswith("---") and not matter.problem)
        return cls(matter if is_matter else FrontMatter(public), private)

    def imports(self) -> list[str]:
        """Whatever follows an `@` outside code. It is an import if there is such a file."""
        body = without_comments(self.matter.body) if "@" in self.matter.body else ""
        written = (found["path"] for found in _CODE_OR_IMPORT.finditer(body) if found["path"])
        paths = (path.partition("#")[0].rstrip(".,;:!?\"'").replace("\\ ", " ") for path in written)
        return list(dict.fromkeys(filter(None, paths)))

    def drafts(self, name: str, scope: tuple[str, ...]) -> list[Draft]:
        """`name` is the file's path in its checkout, which keeps the same heading in two files apart."""
        tags = tuple(SCOPE_TAG + glob for glob in scope)
        above = (self.matter.title,) if self.matter.title else ()
        untitled = " ".join(self.matter.fields.get("description", "").split())[:200] or name
        return [
            Draft(
                STEP.join((*above, *rule.context)) or untitled,
                rule.text,
                ROLE,
                tier="notes",
                source=name,
                origin="human",
                category="rule",
                tags=tags,
                line=rule.line,
            )
            for rule in split_rules(self.matter.body, self.matter.body_line)
        ]
