"""What recurs across the mirrored projects."""

from collections import Counter, defaultdict
from collections.abc import Callable
from unicodedata import normalize

from echokeep.api.beetl import Report, Rollup, Tally
from echokeep.base.errors import BadFile
from echokeep.base.findings import Finding
from echokeep.features.beetl import layer
from echokeep.features.beetl.formats import Summary
from echokeep.features.beetl.layer import Mirror
from echokeep.features.beetl.sessions import is_finished
from echokeep.features.beetl.settings import BeetlSettings
from echokeep.memory.context import Context
from echokeep.store import findings


def survey(ctx: Context) -> tuple[list[Mirror], list[Finding]]:
    """The readable mirrors, and every reason why they may not be the whole picture."""
    mirrors, warnings = layer.read_mirrors(ctx)
    try:
        listings = layer.read_registry(ctx).listings
    except BadFile as error:
        listings = {}
        warnings.insert(0, Finding.of(error, "warning"))
    for slug, listing in listings.items():
        if not (path := layer.mirror_path(ctx, slug)).exists():
            message = f"{listing.path} is in the registry, but has no mirror"
            fix = "Run `echokeep beetl sync` or `echokeep beetl purge` for that project."
            warnings.append(Finding("GLOBAL_MIRROR_MISSING", "warning", str(path), message, fix))
    with ctx.store.read() as db:
        warnings += [finding for finding in findings.current(db) if finding.code == "GLOBAL_SYNC_FAILED"]
    return mirrors, warnings


def _tally(mirrors: list[Mirror], value_of: Callable[[Summary], str | None]) -> list[Tally]:
    """The most frequent first, and among equals the most widespread."""
    seen: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for mirror in mirrors:
        for value in filter(None, map(value_of, mirror.sessions)):
            seen[normalize("NFKC", value).lower()][mirror.slug] += 1
    tallies = (Tally(name, slugs.total(), sorted(slugs)) for name, slugs in seen.items())
    return sorted(tallies, key=lambda tally: (-tally.count, -len(tally.projects), tally.name))


def _rollup(ctx: Context, mirror: Mirror) -> Rollup:
    total = len(mirror.sessions)
    finished = sum(is_finished(session.status, ctx.settings.of(BeetlSettings)) for session in mirror.sessions)
    refixes = sum(session.refix_of not in (None, session.id) for session in mirror.sessions)
    top = next((tally.name for tally in _tally([mirror], lambda session: session.category)), None)
    return Rollup(mirror.slug, mirror.path, total, total - finished, finished, refixes, top)


def report(ctx: Context) -> Report:
    mirrors, warnings = survey(ctx)
    rollups = [_rollup(ctx, mirror) for mirror in mirrors]
    return Report(
        _tally(mirrors, lambda session: session.category),
        _tally(mirrors, lambda session: session.type),
        _tally(mirrors, lambda session: session.surface),
        sum(rollup.refixCount for rollup in rollups),
        rollups,
        warnings,
    )
