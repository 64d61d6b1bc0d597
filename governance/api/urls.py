from django.urls import path

from governance.api.base import WhoAmI
from governance.api.mirror import mirror
from governance.tools import TOOLS

_tools = {tool.name: tool for tool in TOOLS}

urlpatterns = [
    path("whoami/", WhoAmI.as_view()),
    mirror("route/", _tools["get_route"]),
    mirror("recall/", _tools["recall"]),
    mirror("proposals/<str:id>/approve/", _tools["approve_proposal"]),
    mirror("proposals/<str:id>/reject/", _tools["reject_proposal"]),
    mirror("proposals/<str:id>/undo/", _tools["undo_decision"]),
    mirror("records/<str:id>/flag/", _tools["flag_record"]),
]
