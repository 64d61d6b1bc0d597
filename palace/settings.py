"""Read from PALACE_* environment variables, all optional. Importing this touches no file."""

import os
import re
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
import platformdirs
from django.core.exceptions import ImproperlyConfigured
from django.utils.functional import SimpleLazyObject

from governance import limits


def _path(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default).expanduser().resolve()


def _shipped(folder: str) -> Path:
    """The wheel holds these folders inside the package; a checkout, beside it."""
    package = Path(__file__).resolve().parent
    return package / folder if (package / folder).is_dir() else package.parent / folder


def _database(url: str) -> dict[str, Any]:
    if not url:
        return {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": PALACE_HOME / "palace.sqlite3",
            "CONN_MAX_AGE": None,
            "OPTIONS": {
                "transaction_mode": "IMMEDIATE",
                "timeout": 60,
                # secure_delete leaves no purged secret in a free page.
                "init_command": "PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
            },
        }
    if urlsplit(url).scheme not in ("postgres", "postgresql"):
        raise ImproperlyConfigured(
            "PALACE_DATABASE_URL must start with postgresql://. Unset it to use SQLite."
        )
    try:
        database = dj_database_url.parse(url, conn_max_age=None, conn_health_checks=True)
    except ValueError:
        raise ImproperlyConfigured(
            "PALACE_DATABASE_URL is not a valid URL. Percent-encode any / ? # or @ in its password."
        ) from None
    # A host that has vanished would otherwise be waited for a quarter of an hour.
    patience = {"connect_timeout": 10, "tcp_user_timeout": 15_000}
    return {**database, "OPTIONS": {**patience, **database.get("OPTIONS", {})}}


def _public_address(url: str) -> str:
    address = url.strip().rstrip("/").lower()
    if address and not re.fullmatch(r"https?://(\[[0-9a-f:.]+\]|[\w.-]+)(:\d{1,5})?", address):
        raise ImproperlyConfigured(
            "PALACE_URL must be a scheme and a host, with no path, such as https://palace.example.com."
        )
    return address


def _number(variable: str, default: int) -> int:
    text = os.environ.get(variable, "").strip() or str(default)
    if not text.isdecimal():
        raise ImproperlyConfigured(f"{variable} must be a whole number, such as {default}.")
    return int(text)


PALACE_HOME = _path("PALACE_HOME", platformdirs.user_data_path("palace", appauthor=False))
PALACE_VAULT = _path("PALACE_VAULT", PALACE_HOME / "vault")
PALACE_URL = _public_address(os.environ.get("PALACE_URL", ""))
PALACE_TOKEN = os.environ.get("PALACE_TOKEN", "").strip()
PALACE_RATE_LIMIT = _number("PALACE_RATE_LIMIT", 12_000)
PALACE_MODEL = os.environ.get("PALACE_MODEL") or "Xenova/all-MiniLM-L6-v2"
STARTER_VAULT = _shipped("vault")

SECRET_KEY_FILE = PALACE_HOME / "secret-key"
SECRET_KEY = os.environ.get("PALACE_SECRET_KEY") or SimpleLazyObject(SECRET_KEY_FILE.read_text)
DEBUG = False
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *filter(None, [urlsplit(PALACE_URL).hostname])]

DATABASES = {"default": _database(os.environ.get("PALACE_DATABASE_URL", ""))}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "palace",
    "guidance",
    "governance",
    "palace.apps.PalaceAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "axes",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "palace.middleware.content_security_policy",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "palace.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_shipped("templates")],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
STATIC_URL = "/static/"

# Cookies ignore ports, so Django's usual names would clash with the user's own projects on localhost.
SESSION_COOKIE_NAME = "palace_session"
CSRF_COOKIE_NAME = "palace_csrf"
LOGIN_URL = "admin:login"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
# By name and address together, so that a stranger cannot lock a colleague out.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_COOLOFF_MESSAGE = "Too many failed sign-ins. Try again in 15 minutes."
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = AXES_VERBOSE = False
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "UserAttributeSimilarity")
]
# Escaping can make the largest record six times as long.
DATA_UPLOAD_MAX_MEMORY_SIZE = 7 * limits.TEXT_BYTES

CSRF_TRUSTED_ORIGINS = [PALACE_URL] if PALACE_URL else []
if PALACE_URL.startswith("https:"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_HOST = urlsplit(PALACE_URL).netloc
    # A probe comes from behind the proxy, and a redirect cannot protect a token that is already sent.
    SECURE_REDIRECT_EXEMPT = ["^healthz", "^api/"]
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    # HSTS for subdomains, and its preloading, would bind sites that are not Palace's.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

REST_FRAMEWORK = {"UNAUTHENTICATED_USER": None, "DEFAULT_SCHEMA_CLASS": "governance.api.schema.Schema"}
SPECTACULAR_SETTINGS = {
    "TITLE": "Palace",
    "DESCRIPTION": "Agents propose, people approve, and agents recall only what was approved.",
    "SCHEMA_PATH_PREFIX": "/api/v1/",
    "POSTPROCESSING_HOOKS": [],
}

USE_I18N = False
TIME_ZONE = "UTC"
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"stderr": {"class": "logging.StreamHandler"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},
}
