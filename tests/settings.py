"""Palace's own settings on scratch data, whatever the developer's environment says.

PALACE_TEST_POSTGRES, the URL of a database on a throw-away server, runs the suite on PostgreSQL.
"""

import atexit
import os
import shutil
import tempfile

for name in list(os.environ):
    is_setting = name.startswith("PALACE_") and not name.startswith("PALACE_TEST_")
    if is_setting or name.startswith("CODEX_") or name in ("CLAUDECODE", "CURSOR_AGENT", "GEMINI_CLI"):
        del os.environ[name]

scratch = tempfile.mkdtemp(prefix="palace-tests-")
atexit.register(shutil.rmtree, scratch, ignore_errors=True)
os.environ["PALACE_HOME"] = scratch
os.environ["PALACE_DATABASE_URL"] = os.environ.get("PALACE_TEST_POSTGRES", "")

from palace.settings import *  # noqa: E402, F403
from palace.settings import DATABASES  # noqa: E402

SECRET_KEY = "tests"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if not os.environ["PALACE_DATABASE_URL"]:
    # A file, as in real use, so that each thread gets its own connection.
    DATABASES["default"]["TEST"] = {"NAME": f"{scratch}/test.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA journal_mode=WAL"
