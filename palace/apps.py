from django.apps import AppConfig
from django.contrib.admin.apps import SimpleAdminConfig


class PalaceConfig(AppConfig):
    name = "palace"
    default = True


class PalaceAdminConfig(SimpleAdminConfig):
    """Leaves finding the admin pages to `urls`, so that commands do not import them."""

    default = False
    default_site = "palace.admin_site.PalaceAdminSite"
