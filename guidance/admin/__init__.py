"""The admin's pages about guidance. Each module adds its own when it is imported."""

from guidance.admin import note, note_editor, overview  # noqa: F401
