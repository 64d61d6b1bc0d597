"""Records, proposals, projects and the audit log. The docstrings are the API's own documentation."""

from django.db.models import Exists, OuterRef, Q, QuerySet
from rest_framework.request import Request
from rest_framework.response import Response

from governance import proposal_list, proposals, read_log, recall, records, results, screening
from governance.actors import Actor, Role
from governance.api import filters
from governance.api.base import Endpoint
from governance.api.listing import Listing
from governance.api.mirror import call_with_body
from governance.drafts import LONG_FIELDS
from governance.errors import NotFound
from governance.models import AuditEntry, Project, Proposal, Record
from governance.results import Result
from governance.tool import Tool


class Creating(Endpoint):
    tool: Tool | None = None  # what a POST calls, which `as_view` sets

    def post(self, request: Request) -> Response:
        assert self.tool
        result = call_with_body(self, self.tool)
        return Response(result, status=200 if result["duplicate"] else 201)


class Records(Listing, Creating):
    """List records in id order: approved ones for an agent, all for a person. Long ones are `truncated`."""

    queryset = Record.objects.all()
    filterset_class = filters.RecordFilters

    def page(self) -> list[Record]:
        found = super().page()
        read_log.log(
            self.actor, "records", returned=[record.id for record in found], project=self.actor.project
        )
        return found

    def describe(self, row: Record) -> Result:
        return recall.excerpt(row) | _standing(self.actor, row)


class OneRecord(Endpoint):
    """Read one record whole."""

    def get(self, request: Request, id: str) -> Response:
        try:
            record = records.get(self.actor, id)
        except NotFound:
            read_log.log(self.actor, "records", target=id, returned=[], project=self.actor.project)
            raise
        read_log.log(self.actor, "records", target=id, returned=[record.id], project=record.project)
        return Response(recall.describe(record) | _standing(self.actor, record))


class Proposals(Listing, Creating):
    """List proposals, oldest first. An agent gets only what became of its own, without their text."""

    queryset = Proposal.objects.all()
    filterset_class = filters.ProposalFilters
    ordering = ("created_at", "id")

    def describe(self, row: Proposal) -> Result:
        return results.window(_proposal(self.actor, row), LONG_FIELDS, 0, recall.EXCERPT_CHARS)


class OneProposal(Endpoint):
    """Read one proposal whole. An agent gets only what became of its own."""

    def get(self, request: Request, id: str) -> Response:
        return Response(_proposal(self.actor, proposals.get(self.actor, id)))


class Projects(Listing):
    """List projects. An agent gets those with a repository or an approved record."""

    queryset = Project.objects.all()
    filterset_class = filters.ProjectFilters
    ordering = ("slug",)

    def visible(self) -> QuerySet[Project]:
        return _projects(self.actor)

    def describe(self, row: Project) -> Result:
        return _project(self.actor, row)


class OneProject(Endpoint):
    """Read one project."""

    def get(self, request: Request, slug: str) -> Response:
        if project := _projects(self.actor).filter(slug=screening.identifier("slug", slug)).first():
            return Response(_project(self.actor, project))
        raise NotFound("slug: no project has this slug.")


class Audit(Listing):
    """List changes and reads in commit order. To follow the log, pass the last id you saw as `after`."""

    queryset = AuditEntry.objects.all()
    filterset_class = filters.AuditFilters

    def visible(self) -> QuerySet[AuditEntry]:
        self.actor.require(Role.VIEWER)
        return super().visible()

    def describe(self, row: AuditEntry) -> Result:
        facts = ("actor", "interface", "action", "target", "project", "before", "after", "query", "returned")
        return {"id": row.pk, "at": row.at.isoformat(), **{name: getattr(row, name) for name in facts}}


def _standing(actor: Actor, record: Record) -> Result:
    """Agents get no date or name, which would depend on history."""
    if actor.is_agent:
        return {"authority": record.authority}
    return {
        "authority": record.authority,
        "version": record.version,
        "proposer": record.proposer,
        "approved_by": record.approved_by,
        "created_at": record.created_at.isoformat(),
        "updated_at": record.updated_at.isoformat(),
    }


def _proposal(actor: Actor, proposal: Proposal) -> Result:
    """Many agents can share a token, so what one proposed must not reach the others through it."""
    return proposals.outcome(proposal) if actor.is_agent else proposal_list.describe(proposal)


def _projects(actor: Actor) -> QuerySet[Project]:
    found = Project.objects.visible_to(actor)
    if not actor.is_agent:
        return found
    # A pending proposal is enough to make a project's row, so a row alone shows nothing to an agent.
    has_records = Exists(Record.objects.visible_to(actor).filter(project=OuterRef("slug")))
    return found.filter(has_records | ~Q(identity=""))


def _project(actor: Actor, project: Project) -> Result:
    if actor.is_agent:
        return {"slug": project.slug}
    return {
        "slug": project.slug,
        "identity": project.identity or None,
        "created_at": project.created_at.isoformat(),
    }
