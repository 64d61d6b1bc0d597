from django.urls import path

from governance.api import resources
from governance.api.base import WhoAmI
from governance.api.mirror import mirror
from governance.tools import TOOLS

_tools = {tool.name: tool for tool in TOOLS}

urlpatterns = [
    mirror("route/", _tools["get_route"]),
    mirror("recall/", _tools["recall"]),
    path("records/", resources.Records.as_view(tool=_tools["store_direct"])),
    path("records/<str:id>/", resources.OneRecord.as_view()),
    mirror("records/<str:id>/flag/", _tools["flag_record"]),
    path("proposals/", resources.Proposals.as_view(tool=_tools["store"])),
    path("proposals/<str:id>/", resources.OneProposal.as_view()),
    mirror("proposals/<str:id>/approve/", _tools["approve_proposal"]),
    mirror("proposals/<str:id>/reject/", _tools["reject_proposal"]),
    mirror("proposals/<str:id>/undo/", _tools["undo_decision"]),
    path("projects/", resources.Projects.as_view()),
    path("projects/<str:slug>/", resources.OneProject.as_view()),
    path("audit/", resources.Audit.as_view()),
    path("whoami/", WhoAmI.as_view()),
]
