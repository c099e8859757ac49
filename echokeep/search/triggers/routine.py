"""Signs that a moment is everyday work, which no lesson is needed for."""

import re

from echokeep.search.triggers.command_patterns import call_of
from echokeep.search.triggers.shell import Command


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_ONLY_READ = _words(
    """[ ack ag awk basename bat cat cd cmp column comm cut date df diff dirname du echo egrep eza false fd fgrep
    file find grep head hexdump hostname id jq less ls lsof man md5sum more nl od popd printenv printf ps pushd pwd
    readlink realpath rg sed seq sha256sum sort stat strings tac tail test tr tree true type uname uniq wc whereis
    which whoami xxd yq"""
)
_READING_SUBCOMMANDS = _words(
    """blame cat-file checks describe diff doc env explain fetch freeze grep help history images info inspect list
    log logs ls ls-files ls-remote ls-tree merge-base metadata outdated ps reflog rev-list rev-parse search shortlog
    show status top tree version view whoami why"""
)
# Alone, or with these options, they list.
_GIT_LISTS = frozenset({"branch", "tag", "remote", "config"})
_LISTING_OPTIONS = frozenset({"-a", "-r", "-v", "-l", "--list", "--all", "--show-current", "--merged", "--get"})

_OPENER = r"\W*(?:(?:ok(?:ay)?|so|and|but|hey|hm+|also|btw|now|please|just|quick question)\W+){0,3}"
_ASKS = re.compile(
    _OPENER + r"(?:(?:can|could|would) you )?(?:what|where|who|which|when (?:did|was|is|does|do)|why|is|are|was|were"
    r"|how (?!about|do i|should|can|to)|does|did|do (?:we|you|i|they)|has|have (?:we|you)|explain|describe|list"
    r"|show me|show the (?!.{0,60} (?:in|on) the )|summari[sz]e|tell me|walk me|find (?:out|where|the|all)|look up"
    r"|give me (?:an?|the) (?:overview|summary|tour|list)|count|print|trace|compare|paste|check (?:whether|if)"
    r"|search|remind me|read|open (?:the file|up)|look (?:at|for)|grep|find|locate|go through|skim|define)\b",
    re.IGNORECASE,
)
_WONDERS = re.compile(
    r"(?i)\b(?:curious|wonder(?:ing)?|any idea|no idea|understand|confused|explain|explanation|tl;?dr|eli5|meaning of"
    r"|(?:don'?t|not sure I) (?:get|follow|know|see)|(?:want|need|like) to (?:know|see)|tell me|difference between"
    r"|(?:what|how) (?:\S+ ){1,6}(?:does|means?|works?)\W*$)"
    r"|, (?:who|what|where|which|when) .{1,60}\?|^any (?:\S+ ){0,8}\S+\?"
)
_NEW_WORK = re.compile(
    r"(?i)\b(?:add|implement|create|build|write|introduce|support|expose|new|switch|migrate|replace|upgrade|bump|remove"
    r"|deprecate|store|cache|let|allow|enable|disable|skip|set up|fix|should|can we|commit|push|merge|land|ship|release"
    r"|publish|deploy|review|pr|prs)\b"
)
_INTENDS = re.compile(
    r"(?i)\b(?:what'?s next|should|shall|can (?:we|i)|could we|how (?:do|can) (?:i|we)|how to|let'?s|ready|safe"
    r"|good to|ok to|fix|fail\w*|broken|never|won't|can't|still|wrong|crash\w*)\b"
)
_SMALL_CHANGE = re.compile(
    r"(?i)\b(?:typos?|spelling|misspel\w+|grammar|wording|whitespace|blank line|indent(?:ation)?\b(?! \w)"
    r"|alphabetical\w*|local var\w*|stray|commented.out|dead code|unused import|inline (?:th\w+|it)|\d+ ?px|undo"
    r"|rephrase|reword|translate|shorten|shorter|(?:lower|upper) ?case the|capitali[sz]e|punctuation|comma|semicolon"
    r"|reorder|reformat|re-?wrap|trailing|duplicated? (?:line|import|word)|(?:clearer|better|shorter) name"
    r"|early return|return early|comprehension|ternary|f-string|one-liner|font|padding|margin"
    r"|(?:into|to) (?:a |an |two |its own )(?:\w+ )?(?:helper|constant|variable|function)s?"
    r"|a (?:little|bit|touch)"
    r"|(?:this|these|that|those) (?:\w+ )?(?:function|variable|constant|lines?|paragraphs?|sentences?|comment"
    r"|imports?|block|arms|cases|helper|loop|condition|ifs?|docstring|regex|heading|list|assert\w*|method|word)"
    r"|(?:text|label|title|heading|message|copy|tooltip|caption) (?:to|should say) [\"'“])"
    r"|\brename\W+(?:\w+\W+){0,3}[a-z]{1,8}\W+to\W+[a-z]{1,12}\b(?![._])"
)
_CHATTER = _words(
    """ok okay yes yep yeah no nope sure thanks thank you thx great good nice perfect cool fine go ahead cheers on
    continue carry proceed please sounds looks makes sense that it do try again hmm right got the other one this keep
    going stop wait works worked fixed for me very much a lot never mind leave is all awesome lgtm done that s i see now
    understood agreed exactly correct first second both neither not yet later hi hello morning back skip"""
)
# A slip of the moment: a mistyped path, option or name, or bad syntax. Its message says all there is to know.
_SLIP = re.compile(
    r"(?i)no such file|not a directory|(?:file|directory|path) not found|can't open file|no tests (?:found|ran)"
    r"|syntax ?error|IndentationError|parse error|unexpected (?:token|indent|eof|end)|unterminated"
    r"|expected ?['`\"][;,)}\]]"
    r"|unrecognized (?:argument|option)|unknown (?:option|flag|revision|switch)|invalid (?:option|reference|choice)"
    r"|did not match any|no upstream|nothing to commit|not a git repository|in progress|already exists"
    r"|NameError|ReferenceError|is not defined|undefined:|cannot find (?:name|value|symbol)|has no attribute"
    r"|(?:and|but) (?:not |never |un)used|unused (?:import|variable)|never read|mismatched types|could not resolve host"
    r"|did you mean|: Permission denied|is a directory|NoMethodError|KeyError|IndexError|moved value"
    r"|expected \d+ to|assert \d+ ?=="
)
# What code does while it is being written: it does not compile, or a test finds the wrong value.
_OWN_BUG = re.compile(
    r"(?:Type|Value|Attribute|Assertion|Range|ZeroDivision|Import|UnboundLocal)Error|NullPointer|error TS\d|error\[E\d"
    r"|\.\w{1,4}:\d+:\d+: |--- FAIL|(?i:\bexpected\b.{0,80}\b(?:to|got|but)\b|\breceived:|\bassert\b)|out of range"
)


def only_reads(command: Command) -> bool:
    call = call_of(command.words)
    if command.writes or (
        call.program in ("sed", "yq") and any(option.startswith(("-i", "--in-")) for option in call.options)
    ):
        return False
    if call.program in _ONLY_READ:
        return "-delete" not in command.words
    if call.options & {"--version", "--help"}:
        return True
    if call.program == "git" and call.operands and call.operands[0] in _GIT_LISTS:
        return call.options <= _LISTING_OPTIONS and (len(call.operands) == 1 or bool(call.options - {"-a"}))
    # The verb of `git stash list` and `gh pr view` is second, and that of `git commit -m status` is not.
    verbs = [word for word in command.words[1:3] if not call.operands or command.words[1] == call.operands[0]]
    is_action = (
        call.operands[:1] in (("add",), ("checkout",), ("push",), ("install",), ("run",)) and call.program != "gh"
    )
    return not is_action and not _READING_SUBCOMMANDS.isdisjoint([*call.operands[:1], *verbs])


def only_asks(prompt: str) -> bool:
    """A question about how things are, as opposed to a task, a plan or a complaint."""
    return bool(_ASKS.match(prompt) or _WONDERS.search(prompt)) and not _INTENDS.search(prompt)


def is_new_work(prompt: str) -> bool:
    return bool(_NEW_WORK.search(prompt))


def is_small_change(prompt: str) -> bool:
    return len(prompt) < 160 and bool(_SMALL_CHANGE.search(prompt))


def is_chatter(prompt: str) -> bool:
    return _CHATTER.issuperset(re.findall(r"\w+", prompt.lower()))


def is_slip(error: str) -> bool:
    return bool(_SLIP.search(error))


def is_own_bug(error: str) -> bool:
    return bool(_OWN_BUG.search(error))
