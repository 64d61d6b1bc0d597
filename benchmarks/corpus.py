"""Seeded short records and queries in the voice of a software team, for timing.

The vocabulary is small, so a query's words occur in many records: the slow case for keyword search.
"""

import random
from collections.abc import Iterator
from itertools import count, islice

TYPES = ("decision", "learning", "fragment", "postmortem")


def _phrases(text: str) -> list[str]:
    return [" ".join(phrase.split()) for phrase in text.split(",")]


AREAS = _phrases("""billing, checkout, search, login, inventory, shipping, analytics, onboarding, reporting,
    messaging, payroll, catalogue, scheduling, pricing, support, upload, export, audit, fraud, referral,
    subscription, tax, warehouse, notification, profile, review, refund, booking, ledger, translation""")
PARTS = _phrases("""service, worker, API, dashboard, gateway, cron job, client library, database, cache,
    queue consumer, test suite, build pipeline, mobile screen, webhook handler, admin page, importer""")
RULES = _phrases("""retry failed calls with exponential backoff, keep timestamps in UTC, validate input at
    the boundary, paginate with cursors, rotate its credentials monthly, log a request id on every line,
    run migrations before the deploy, hold money as integer cents, close idle connections, pin its
    dependencies, hide new behaviour behind a feature flag, send an idempotency key, compress large
    responses, rate limit anonymous callers, encrypt personal data at rest, read from the replica, batch
    its writes, time out slow requests, drain traffic before a restart, sign outgoing payloads, expire
    sessions after inactivity, avoid global state, stream files instead of buffering them, alert on error
    rate, keep fixtures small, version its schema, escape user text, check permissions on every object""")
TOOLS = _phrases("""PostgreSQL, Redis, Kafka, Terraform, Kubernetes, nginx, Celery, React, Django, gRPC, S3,
    Prometheus, Docker, Elasticsearch, RabbitMQ, pytest, GraphQL, Envoy, SQLite, OpenTelemetry""")
CAUSES = _phrases("""customers were charged twice, the disk filled overnight, a certificate expired unnoticed,
    memory grew until the process was killed, two writers deadlocked, the tests became flaky, a stale
    entry was served for hours, the connection pool ran dry, an attacker guessed a token, latency tripled
    at peak, a rollback lost data, the clocks drifted apart, the vendor changed a default, messages arrived
    out of order, the backup could not be restored, an index was missing, a regular expression hung""")
VERBS = _phrases("get, load, sync, build, parse, check, send, merge, close, render")


def short_records(total: int, *, seed: int = 1) -> list[dict[str, str]]:
    """Distinct records of about 35 words, as `store`'s arguments. A smaller total is a prefix of a larger."""
    return list(islice(_records(random.Random(seed), seed), total))


def _records(chance: random.Random, seed: int) -> Iterator[dict[str, str]]:
    pick = chance.choice
    for number in count(1):
        area, part, rule = pick(AREAS), pick(PARTS), pick(RULES)
        yield {
            "type": pick(TYPES),
            "title": f"The {area} {part} must {rule}",
            "content": (
                f"The {area} {part} must {rule}. After we moved {pick(AREAS)} to {pick(TOOLS)}, "
                f"{pick(CAUSES)}, so we also {pick(RULES)}. "
                f"See {pick(VERBS)}_{area}_{pick(AREAS)} and ticket {seed}-{number}."
            ),
        }


def queries(total: int, *, seed: int = 2) -> list[str]:
    """Distinct questions, so that no cache of answers can help."""
    pick = random.Random(seed).choice
    found: dict[str, None] = {}
    while len(found) < total:
        area, part, tool = pick(AREAS), pick(PARTS), pick(TOOLS)
        forms = (
            f"should the {area} {part} {pick(RULES)}",
            f"why {pick(CAUSES)} in {area}",
            f"{tool} in the {area} {part}",
        )
        found[pick(forms)] = None
    return list(found)
