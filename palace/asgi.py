import os

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "palace.settings"
django.setup()

from palace.server import Server  # noqa: E402

application = Server()
