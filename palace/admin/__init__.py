"""The admin's pages that span knowledge and guidance. Each module adds its own when it is imported."""

from governance.actors import Role
from governance.admin_pages import Section, add_link
from palace.admin import agent_view, people, projects, purge, tokens  # noqa: F401

add_link(Section.SETTINGS, "Projects", "admin:projects")
add_link(Section.SETTINGS, "People", "admin:people", role=Role.ADMIN)
add_link(Section.SETTINGS, "Tokens", "admin:tokens", role=Role.ADMIN)
add_link(Section.SETTINGS, "Purge a secret", "admin:purge", role=Role.ADMIN)
add_link(Section.SETTINGS, "Your password", "admin:password_change")
