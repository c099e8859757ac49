"""What is known about English and about developers' tools before any text is read."""

import re
from functools import lru_cache

_ENDING = re.compile(r"(?<=\w{3})(?:ations?|ings?|ied|ies|ed|es|ly|(?<!s)s|e|y)$")
_DOUBLED = re.compile(r"([b-df-hj-np-tv-z])\1$")

# Each line is one meaning. The first word stands for the others.
_SYNONYMS = """
    postgres postgresql psql | mongodb mongo | javascript js | typescript ts | kubernetes k8s | node nodejs
    repository repo repositories | docs doc documentation | database db | config configuration | directory folder dir
    dependency deps dep | production prod | development dev | authentication auth | parameter param argument arg
    edit modify touch alter | delete remove | store save keep kept | manually hand | directly straight | email mail
    write written | build built | send sent | run ran execute | short brief concise terse | log logged logging
"""
# A project picks one of each line for one job.
_ALTERNATIVES = """
    npm pnpm yarn bun | pip uv poetry pipenv conda pdm hatch | jest vitest mocha jasmine ava karma
    pytest unittest nose | cypress playwright selenium puppeteer | black ruff yapf flake8 pylint isort
    eslint biome oxlint tslint | prettier biome dprint oxfmt | mypy pyright ty pyre
    webpack vite rollup esbuild parcel rspack turbopack | postgres mysql mariadb sqlite mongodb dynamodb cockroachdb
    redis memcached valkey | kafka rabbitmq sqs nats pulsar | celery dramatiq rq huey arq | react vue svelte angular
    redux zustand mobx jotai recoil | django flask fastapi litestar | express fastify koa hono nestjs
    prisma drizzle typeorm sequelize knex | axios fetch ky | httpx aiohttp urllib3 | moment dayjs luxon
    tailwind bootstrap sass emotion | rest graphql grpc trpc soap | jenkins circleci travis buildkite
    github gitlab bitbucket | aws gcp azure heroku vercel netlify cloudflare | terraform pulumi cloudformation cdk
    docker podman | nginx apache caddy traefik | maven gradle bazel | sphinx mkdocs docusaurus
    sentry rollbar bugsnag | datadog grafana splunk cloudwatch | jira linear trello asana | slack discord
    elasticsearch opensearch meilisearch solr algolia typesense | pandas polars | pytorch tensorflow jax
    json yaml toml xml protobuf | tabs spaces | squash rebase | master main trunk | snake_case camelcase kebab-case
    monday tuesday wednesday thursday friday | hourly daily nightly weekly monthly | english german french spanish
"""
# These are too common to mean a disagreement, unless the rest of the sentence is the same.
_OPPOSITES = """
    enable disable | required optional | before after | true false | sync async | synchronous asynchronous
    single double | include exclude | lowercase uppercase | absolute relative | automatically manually
"""
# Two texts that each name another word of one line are about different things.
_SUBJECTS = """
    frontend backend mobile web desktop | client server | development staging production ci local
    unit integration e2e smoke | python typescript javascript golang rust java kotlin ruby swift
    linux macos windows ios android | read write | import export | importer exporter | request response
    input output | public private internal | api ui cli | min max minimum maximum | upload download
    function class file module | format lint build test | access refresh
"""


def _plain_stem(word: str) -> str:
    return _DOUBLED.sub(r"\1", _ENDING.sub("", word)) if word.isalpha() else word


def _lines(table: str) -> list[list[str]]:
    return [line.split() for line in re.split(r"[|\n]", table) if line.strip()]


_STANDS_FOR = {_plain_stem(word): _plain_stem(line[0]) for line in _lines(_SYNONYMS) for word in line}


@lru_cache(maxsize=4096)
def stem(word: str) -> str:
    """One spelling for a lower-case word's forms and synonyms."""
    return _STANDS_FOR.get(plain := _plain_stem(word), plain)


def stems(words: str) -> frozenset[str]:
    return frozenset(map(stem, words.split()))


ALTERNATIVES = [frozenset(map(stem, line)) for line in _lines(_ALTERNATIVES)]
OPPOSITES = [frozenset(map(stem, line)) for line in _lines(_OPPOSITES)]
SPELLINGS = {stem(word): word for line in _lines(_ALTERNATIVES) for word in line}
SUBJECTS = [frozenset(map(stem, line)) for line in _lines(_SUBJECTS)]
NUMBER_WORDS = {
    word: str(n)
    for n, word in enumerate(["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"])
}
# They say how firmly a thing is meant, and nothing of what it is.
FILLER = stems(
    """use using always never must need prefer instead rather make sure ensure please project every avoid rule note
    go goes going get via like etc e.g i.e done now longer anymore important remember allowed forbidden banned
    cannot mustn't shouldn't dont without entirely still fine ok okay first"""
)
NARROWING = frozenset({"only", "unless", "except"})

# Words with which a writer says that something was different before.
CHANGE = re.compile(
    r"\b(?:switch(?:ed|ing)|migrated|moved|moving (?:to|off|away)|ported|replace[ds]|renamed|dropped|abandoned|ditched"
    r"|reverted|reversed|retired|deprecated|superseded|upgraded|downgraded|bumped|raised to|lowered|increased to"
    r"|reduced to|changed(?: to| our| my| from|:)|decided|no longer|any ?more|nowadays"
    r"|rewr(?:ote|itten)|adopted|settled on|took over|g[ai]ven? up on|phas(?:ed|ing) out|(?:are|'re) (?:remov|dropp)ing"
    r"|since the (?:move|switch|migration)"
    r"|these days|going forward|as of|from (?:today|here) on|in favou?r of|stopped|stop \w+ing|went back|back to"
    r"|(?:update|correction|new decision|change of plans?):|actually|scratch that|after all|(?:allowed|fine|ok) again)"
    r"(?!\w)",
    re.IGNORECASE,
)
# The word after one of these is a tool's name, even in lower case.
CHOSEN = re.compile(
    r"\b(?:(?:we|team|project) uses? (?=\w+(?: for | as | to |\.|$))"
    r"|(?:switched|moved|migrated)(?: over)? to |rewritten (?:in|with) |adopted )(\w+)",
    re.IGNORECASE,
)
NOW = re.compile(r"\b(?<!for )(?<!right )now\b", re.IGNORECASE)
# What follows one of these, to the end of its clause, is turned down.
REFUSAL = re.compile(
    r"\b(?:never|not|no|don'?t|doesn't|cannot|can't|mustn't|shouldn't|won't|isn't|aren't|avoid|stop(?:ped)?"
    r"|instead of|rather than|dropped|abandoned|ditched|retired|replace[ds](?! by| with)|away from|off of"
    r"|g[ai]ven? up on|phas(?:ed|ing) out|(?:are|'re) (?:remov|dropp)ing"
    r"|(?:switch|mov|migrat|chang)\w+ (?:from|off))\b",
    re.IGNORECASE,
)
# And what stands before one of these.
REFUSED = re.compile(
    r"\b(?:(?:is|are|was|were|been) (?:now )?(?:banned|forbidden|prohibited|deprecated|removed|dropped|retired|gone"
    r"|replaced|discouraged|disallowed|off[- ]limits|not|never|no longer)|(?:must|should|may|can) ?(?:not|never))\b",
    re.IGNORECASE,
)
