"""Turning outbox rows into what is offered to the server. Text is read now, so what was erased since never leaves."""

from collections import defaultdict
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import NamedTuple, cast

from echokeep.api.entries import LinkKind
from echokeep.base.git import git_line, user_name
from echokeep.features.team.records import Judgement, LinkRecord, Version
from echokeep.features.team.resolution import EntryOffer, LinkOffer, VerdictOffer
from echokeep.features.team.sql import team_keys, team_links, team_shares
from echokeep.features.team.sql.team_keys import Local
from echokeep.features.team.sql.team_outbox import Change
from echokeep.features.team.sql.team_shares import Share
from echokeep.memory.context import Context
from echokeep.model.entries import Draft
from echokeep.model.propose import clean, propose
from echokeep.model.text_keys import TextKey, title_key
from echokeep.store import entries, texts, verdicts
from echokeep.store.db import Db
from echokeep.store.projects import Project

Offer = EntryOffer | VerdictOffer | LinkOffer
_HASH_DIGITS = 64


class Source(NamedTuple):
    """Where changes come from."""

    share: Share
    project: Project
    editor: str
    branches: dict[Path, str]  # a mark for the branch of each checkout, which does not give its name away

    @classmethod
    def of(cls, share: Share, project: Project, role: str) -> "Source":
        """This asks git, so call it outside a transaction."""
        branches = {}
        for checkout in project.checkouts:
            branch = git_line(checkout, "symbolic-ref", "-q", "HEAD") or git_line(checkout, "rev-parse", "HEAD")
            branches[checkout] = sha256(f"{share.writer}\0{branch}".encode()).hexdigest()[:12]
        return cls(share, project, clean(user_name(project.path) or role), branches)


def _key(entry: Local, repeat: int) -> str:
    """The same on every machine that has this entry through git."""
    return sha256(f"{entry.role}\0{entry.identity}\0{entry.hash}\0{repeat}".encode()).hexdigest()[:32]


def _adopt(ctx: Context, db: Db, share: Share, fresh: list[Local]) -> list[Local]:
    """Know entries that git has brought as versions of shared ones. Returns the others."""
    known = team_keys.keys_of_versions(db, share.project_id, (entry.digest for entry in fresh))
    others = []
    for entry in fresh:
        key = known.get(entry.digest)
        twin = team_keys.by_key(db, share.project_id, [key]).get(key) if key else None
        if not key or (twin and (twin.in_files or twin.role != entry.role)):
            others.append(entry)
            continue
        team_keys.bind(db, share.project_id, [(entry.pk, key, None)])
        if twin:
            with team_shares.applying(db, share.project_id):
                team_links.move(db, twin.pk, entry.pk)
                entries.delete(db, [twin.pk], ctx.extensions.tables)
    return others


def _assign_keys(ctx: Context, db: Db, share: Share, fresh: list[Local]) -> None:
    """Keys are stored before anything is sent, so that what did arrive can always be withdrawn."""
    waiting = _adopt(ctx, db, share, fresh)
    repeats: defaultdict[str, count[int]] = defaultdict(count)
    while waiting:
        keys = {_key(entry, next(repeats[_key(entry, 0)])): entry for entry in waiting}
        taken = team_keys.by_key(db, share.project_id, keys)
        team_keys.bind(db, share.project_id, [(e.pk, key, None) for key, e in keys.items() if key not in taken])
        waiting = [keys[key] for key in taken]


def _is_dated(entry: Local, title: str, source: str) -> bool:
    return propose(Draft(title, "", source=source), entry_bytes=2**16).identity != entry.identity


def _entry_offers(ctx: Context, db: Db, source: Source, changes: list[Change]) -> list[Offer]:
    by_pk = {int(change.subject): change for change in changes}
    # An entry may have moved to a personal file since its change was queued.
    found = [entry for entry in team_keys.by_pk(db, by_pk).values() if entry.shareable]
    # An entry that left its file before it was ever sent stays here; it is queued again if it comes back.
    _assign_keys(ctx, db, source.share, [entry for entry in found if not entry.key and entry.in_files and entry.digest])
    local, details = team_keys.by_pk(db, by_pk), team_keys.outgoing(db, by_pk)
    judged = verdicts.judged(db, source.share.project_id)
    paths = {detail.path for detail in details.values() if detail.path}
    branches = {path: source.branches[source.project.checkout_of(Path(path))] for path in paths}
    offers: list[Offer] = []
    for text in texts.load(db, local):
        entry, detail, change = local[text.pk], details[text.pk], by_pk[text.pk]
        if not entry.key or (entry.digest and not entry.shareable):
            continue
        if not entry.digest:
            offers.append(EntryOffer(change, entry.key, None))
            continue
        version = Version.model_construct(
            digest=entry.digest, hash=entry.hash, editor=source.editor, title=text.title, content=text.content,
            role=entry.role, tier=entry.tier, date=detail.date, dated=_is_dated(entry, text.title, text.source),
            source=text.source, origin=detail.origin, category=detail.category, domain=detail.domain,
            tags=tuple(filter(None, text.tags.split("\n"))), confidence=detail.confidence, evidence=text.evidence,
            supersedes=detail.supersedes, author=detail.author,
        )  # fmt: skip
        key = TextKey(entry.hash, title_key(text.title))
        verdict = verdicts.on(db, source.share.project_id, key) if judged.has(key) else None
        branch = branches.get(detail.path or "", "")
        offers.append(EntryOffer(change, entry.key, version, branch, verdict.kind if verdict else None))
    return offers


def _verdict_offer(db: Db, share: Share, change: Change) -> Offer:
    given = verdicts.stored_under(db, share.project_id, change.subject)
    verdict = given and Judgement.model_construct(
        kind=given.kind,
        identity=given.identity,
        person=clean(given.person),
        at=given.at,
        reason=given.reason and clean(given.reason),
        title_key=given.title_key,
    )
    return VerdictOffer(change, change.subject, verdict, not given and bool(team_keys.forgotten(db, [change.subject])))


def _link_offer(ctx: Context, db: Db, share: Share, change: Change) -> Offer | None:
    kind, *ends = change.subject.split()
    source, target = map(int, ends)
    keys = team_keys.keys_of(db, share.project_id, [source, target])
    if len(keys) < 2:
        return None  # one end is personal, global or deleted
    made = team_links.made(db, source, target, kind)
    made_by, at = made or ("", ctx.timestamp())
    link = LinkRecord.model_construct(
        writer=share.writer,
        kind=cast(LinkKind, kind),
        source=keys[source],
        target=keys[target],
        present=bool(made),
        made_by=clean(made_by),
        at=at,
    )
    return LinkOffer(change, f"{kind} {link.source} {link.target}", link)


def _was_forgotten(db: Db, deletion: Change) -> bool:
    keys = deletion.hash or ""
    return team_keys.is_forgotten(db, keys[:_HASH_DIGITS], keys[_HASH_DIGITS:])


def prepare(ctx: Context, db: Db, source: Source, changes: list[Change]) -> list[Offer]:
    """A change that has nothing to send gets no offer."""
    offers = _entry_offers(ctx, db, source, [change for change in changes if change.kind == "entry"])
    for change in changes:
        if change.kind == "deletion" and _was_forgotten(db, change):
            offers.append(EntryOffer(change, change.subject, None))
        elif change.kind == "verdict":
            offers.append(_verdict_offer(db, source.share, change))
        elif change.kind == "link" and (offer := _link_offer(ctx, db, source.share, change)):
            offers.append(offer)
    return offers
