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
    "forbidden_phrase",  # all of "no default exports" is there
    "needs_option",  # the lesson requires an option for this program
    "same_program",  # a short rule names it in plain words
    "same_code",
    "ruled_file",  # the lesson forbids this file, or says what to do when it changes
    "same_file",
    "in_scope",
    "directs",  # these three are about the sentence that fits best
    "forbids",
    "insists",
    "conditional",  # it starts by saying when it holds
    "learned",  # it was saved after the fact, as feedback or a lasting note
    "task",  # the moment is more than a few words
    "new_work",  # the prompt asks for a feature, or for a step such as a commit or a release
)
AGAINST = (
    "heeded",  # the moment does what the lesson asks
    "nothing_more",  # and that is all that it says
    "other_scope",
    "other_file",  # it protects files, and these are not among them
    "excepted",  # it holds "outside tests", and this is one
    "other_action",  # it gives commands of this program, and none like this one
    "half_forbidden",  # it is short, and the moment has only a part of what it forbids
    "describes",  # no sentence of it tells the reader what to do
    "reports",  # it says what was done once
    "one_word",  # that is all that the two share
    "other_activity",  # it is about git at an edit, or about tests outside them
    "other_language",  # it names Python's tools, and this is one of Go's
    "other_occasion",  # it starts by naming an occasion, and this is not it
    "only_asides",  # it shares nothing but common words, a path's or an argument's
    "listing",  # it only says what a file or a command is
    "pointer",  # it is a link, a short row of a table or an introduction
    "long",
    "many_points",  # each of its sentences is one more chance to fit a prompt by accident
    "only_reads",
    "only_asks",
    "small_change",
    "chatter",
    "slip",
    "own_bug",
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
