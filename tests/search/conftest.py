import pytest

from governance.search.index import Index
from governance.search.text import Text


def everything(shelf):
    return True


class Library:
    """An index and the texts behind it."""

    def __init__(self):
        self.texts = {}
        self.fetched = []
        self.index = Index(self.fetch)

    def fetch(self, keys):
        self.fetched += keys
        return {key: self.texts[key] for key in keys if key in self.texts}

    def add(self, bodies, shelf=""):
        texts = {key: Text(body.partition("\n")[0][:80], body) for key, body in bodies.items()}
        self.texts |= texts
        self.index.put((key, text.digest, shelf) for key, text in texts.items())
        return self

    def search(self, query, sees=everything, limit=10, offset=0):
        return self.index.search(query, sees=sees, limit=limit, offset=offset)

    def keys(self, query, **options):
        return [hit.key for hit in self.search(query, **options).hits]

    def similar(self, body, sees=everything):
        return self.index.similar(Text("", body), sees=sees, limit=3)


TEAM = {
    "auth": "Use JWT for auth",
    "money": "Store money as integer cents, never as floats",
    "migrations": "Run database migrations before deploying the web tier",
    "database": "We use PostgreSQL as the primary database",
    "tests": "Tests must not call the network; use recorded fixtures",
    "logs": "Write logs as JSON with a request id on every line",
    "webhooks": "Retry webhooks with exponential backoff",
    "frontend": "Frontend components are written in React with TypeScript",
    "outage": "The March outage was caused by an expired TLS certificate",
    "sessions": "Cache sessions in Redis with a one hour expiry",
}


@pytest.fixture
def library(db):
    return Library()


@pytest.fixture(params=["hybrid", "keywords"])
def either_engine(request, settings):
    if request.param == "keywords":
        settings.PALACE_MODEL = "none"
