"""The admin's pages about knowledge. Each module adds its own when it is imported."""

from governance.admin import audit_log, health, knowledge, record, record_editor  # noqa: F401
