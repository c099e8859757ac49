"""What is known about English and about developers' tools before any text is read."""

import re
from functools import lru_cache

_ENDING = re.compile(r"(?<=\w{3})(?:ations?|ings?|ied|ies|ed|es|ly|(?<!s)s|e|y)$")
_DOUBLED = re.compile(r"([b-df-hj-np-tv-z])\1$")

# Each line is one meaning. The first word stands for the others.
_SYNONYMS = """
    postgres postgresql psql | mongodb mongo | javascript js | typescript ts | kubernetes k8s | node nodejs node.js
    react react.js reactjs | vue vue.js | express express.js | moment moment.js momentjs | dayjs day.js | d3 d3.js
    nextjs next.js | chartjs chart.js | tailwind tailwindcss | pytorch torch
    repository repo repositories | docs doc documentation | database db | config configuration | directory folder dir
    dependency deps dep | production prod | development dev | authentication auth | parameter param argument arg
    edit modify touch alter | delete remove | store save keep kept | manually hand | directly straight | email mail
    write written | build built | send sent | run ran execute | short brief concise terse | log logged logging
"""
# A project picks one of each line for one job.
_ALTERNATIVES = """
    npm pnpm yarn bun | node deno bun | pip uv poetry pipenv conda pdm hatch pixi | nvm fnm volta asdf mise pyenv
    jest vitest mocha jasmine ava karma | pytest unittest nose | rspec minitest | junit testng spock | xunit nunit
    cypress playwright selenium puppeteer webdriverio | enzyme testing-library | tox nox | husky lefthook prek
    black ruff yapf autopep8 flake8 pylint isort | eslint biome oxlint tslint | prettier biome dprint oxfmt
    mypy pyright ty pyre pyrefly | gofmt gofumpt | webpack vite rollup esbuild parcel rspack turbopack gulp grunt
    babel swc | lerna nx turborepo | maven gradle bazel sbt | cmake meson bazel autotools | makefile justfile taskfile
    setuptools hatchling flit | cocoapods carthage swiftpm spm
    postgres mysql mariadb sqlite mongodb dynamodb cockroachdb cassandra firestore oracle mssql
    bigquery snowflake redshift clickhouse duckdb databricks | pinecone weaviate qdrant milvus pgvector chroma faiss
    redis memcached valkey | kafka rabbitmq sqs nats pulsar kinesis activemq | s3 gcs r2 minio | firebase supabase
    celery dramatiq rq huey arq | sidekiq resque | airflow dagster prefect luigi | flyway liquibase alembic
    prisma drizzle typeorm sequelize knex kysely | sqlalchemy peewee tortoise sqlmodel | gorm sqlc sqlx diesel
    hibernate jooq mybatis | psycopg2 psycopg asyncpg | elasticsearch opensearch meilisearch solr algolia typesense
    react vue svelte angular preact solidjs ember jquery htmx | nextjs remix gatsby astro nuxt sveltekit hugo jekyll
    redux zustand mobx jotai recoil | vuex pinia | swr react-query | apollo urql | formik react-hook-form
    tailwind bootstrap sass scss emotion styled-components | mui chakra mantine shadcn antd | lucide heroicons
    chartjs d3 echarts recharts highcharts | matplotlib plotly altair | uikit swiftui | flutter react-native ionic
    electron tauri | django flask fastapi litestar | express fastify koa hono nestjs | gin chi fiber | axum actix
    gunicorn uvicorn uwsgi hypercorn | axios fetch ky superagent | httpx aiohttp urllib3 | moment dayjs luxon date-fns
    zod yup joi valibot ajv | pydantic marshmallow attrs dataclasses msgspec | jackson gson | argparse typer docopt
    winston pino bunyan | structlog loguru | logrus zap zerolog slog | log4j logback | lodash underscore ramda
    pandas polars | pytorch tensorflow jax keras | mlflow wandb | rest graphql grpc trpc soap | websockets sse polling
    jenkins circleci travis buildkite teamcity github-actions gitlab-ci | github gitlab bitbucket gitea
    dependabot renovate | aws gcp azure heroku vercel netlify cloudflare fly.io digitalocean hetzner railway
    kubernetes nomad ecs swarm | helm kustomize | terraform opentofu pulumi cloudformation cdk | ansible puppet chef
    docker podman | alpine debian ubuntu centos distroless | nginx apache caddy traefik haproxy envoy
    cloudfront fastly akamai cloudflare | sphinx mkdocs docusaurus vitepress gitbook | confluence notion
    sentry rollbar bugsnag honeybadger | datadog grafana prometheus splunk cloudwatch newrelic honeycomb
    pagerduty opsgenie | mixpanel amplitude posthog matomo | launchdarkly unleash flagsmith statsig
    auth0 keycloak okta cognito clerk | bcrypt argon2 argon2id scrypt pbkdf2 | stripe braintree paypal adyen paddle
    sendgrid mailgun postmark ses mailchimp | twilio vonage | crowdin weblate transifex lokalise
    jira linear trello asana youtrack | slack discord mattermost | json yaml toml xml protobuf | csv parquet avro
    tabs spaces | squash rebase | master main trunk develop | snake_case camelcase kebab-case | commonjs esm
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
# Each turns its clause round, so that "never commit without tests" and "commit with tests" agree.
NEGATION = re.compile(
    r"(?<![\w-])(?:never|not|no|don'?t|(?:does|ca|must|should|wo|is|are)n't|cannot|avoid|stop(?:ped)?|rather than"
    r"|(?:instead|out) of|away from|without|unless|until|except|banned|forbidden|prohibited|disallowed|discouraged"
    r"|(?<=is )(?:bad|wrong|unsafe|dangerous|risky))(?![\w-])",
    re.IGNORECASE,
)
NARROWING = frozenset({"only", "unless", "except"})

# Words with which a writer says that something was different before.
CHANGE = re.compile(
    r"\b(?:switch(?:ed|ing)|migrated|moved|moving (?:to|off|away)|ported|replace[ds]|renamed|dropped|abandoned|ditched"
    r"|reverted|reversed|retired|deprecated|superseded|upgraded|downgraded|bumped|raised to|lowered|increased to"
    r"|reduced to|changed(?= (?:\w+ ){1,3}to )|changed(?: to| our| my| from|:)|decided|swapped|converted|got rid of"
    r"|(?<=we )(?:raised|lowered|increased|reduced|chose|picked|went with)|instead(?=[.!;]|$)|ended up|transitioned"
    r"|no longer|any ?more|nowadays"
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
    r"|instead of|rather than|got rid of|dropped|abandoned|ditched|retired|replace[ds](?! by| with)|away from|off of"
    r"|g[ai]ven? up on|phas(?:ed|ing) out|(?:are|'re) (?:remov|dropp)ing"
    r"|(?:switch|mov|migrat|chang)\w+ (?:from|off)|(?:keep|leave)(?= [^.;]{1,40} out of ))\b",
    re.IGNORECASE,
)
# And what stands before one of these.
REFUSED = re.compile(
    r"\b(?:(?:is|are|was|were|been) (?:now )?(?:banned|forbidden|prohibited|deprecated|removed|dropped|retired|gone"
    r"|replaced|discouraged|disallowed|unsafe|dangerous|off[- ]limits|not|never|no longer)"
    r"|(?:must|should|may|can) ?(?:not|never))\b",
    re.IGNORECASE,
)
