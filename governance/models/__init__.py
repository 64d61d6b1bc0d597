import governance.search.models  # noqa: F401
from governance.models.accounts import ProjectGrant, SignInLink
from governance.models.audit import AuditEntry, Usage
from governance.models.choices import Authority, Operation, RecordType, Scope, Status
from governance.models.projects import Project
from governance.models.proposals import Proposal
from governance.models.records import Knowledge, Record, RecordVersion
from governance.models.state import State
from governance.models.tokens import Token, TokenRole

__all__ = [
    "AuditEntry",
    "Authority",
    "Knowledge",
    "Operation",
    "Project",
    "ProjectGrant",
    "Proposal",
    "Record",
    "RecordType",
    "RecordVersion",
    "Scope",
    "SignInLink",
    "State",
    "Status",
    "Token",
    "TokenRole",
    "Usage",
]
