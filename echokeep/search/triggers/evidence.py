"""The signs for and against a lesson at a moment. Each is a number of about 0 to 1, which `weights.json` weighs."""

from dataclasses import dataclass, field
from typing import NamedTuple

FOR = (
    "words",  # rare words and topics in common, for the lesson's length
    "best_words",  # the same, as a share of the best lesson's
    "section",  # the same, of another lesson under its heading
    "sentence",  # those in one sentence
    "pairs",  # words that follow each other on both sides
    "heading",
    "forbidden_words",
    "covers_forbidden",  # the share of what one sentence forbids that the moment has
    "occasion_words",
    "topic",
    "forbidden_topic",
    "occasion_topic",
    "leading_topic",  # in the heading or the first sentence
    "meaning",  # the cosine
    "best_meaning",  # how far it stands above the others'
    "forbidden_command",
    "forbidden_tool",  # named in plain words
    "rival_tool",  # the lesson chooses pnpm, and this is npm
    "occasion_command",
    "lacks_option",  # the lesson gives this command an option that it does not have here
    "other_tool",  # the lesson names another command for this job
    "forbidden_code",
    "same_code",
    "ruled_file",  # the lesson forbids this file, or says what to do when it changes
    "same_file",
    "in_scope",
    "directs",  # these three are about the sentence that fits best
    "forbids",
    "insists",
    "learned",  # it was saved after the fact, as feedback or a lasting note
    "task",  # the moment is more than a few words
)
AGAINST = (
    "heeded",  # the moment does what the lesson asks
    "nothing_more",  # and that is all that it says
    "other_scope",
    "other_activity",  # it is about git at an edit, or about tests outside them
    "other_language",  # it names Python's tools, and this is one of Go's
    "other_occasion",  # it starts by naming an occasion, and this is not it
    "only_asides",  # it shares nothing but common words, a path's or an argument's
    "listing",  # it only says what a file or a command is
    "long",
    "only_reads",
    "only_asks",
    "small_change",
    "chatter",
    "slip",
)
Signs = dict[str, float]


class Reason(NamedTuple):
    sign: str
    what: str  # the lesson's command, code or file
    statement: int


@dataclass
class Evidence:
    signs: Signs = field(default_factory=dict)
    reasons: dict[str, Reason] = field(default_factory=dict)

    def note(self, sign: str, strength: float, what: str, statement: int) -> None:
        if strength > self.signs.get(sign, 0):
            self.signs[sign] = strength
            self.reasons[sign] = Reason(sign, what, statement)
