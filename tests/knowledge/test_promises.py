"""After any history, a long-lived index answers as a new palace that holds only what the read may see."""

from contextlib import suppress
from unittest.mock import patch

from django.db import transaction
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import Bundle, RuleBasedStateMachine, rule, run_state_machine_as_test

from governance import catalog, records, review
from governance.errors import Conflict, NotFound
from governance.models import Proposal, Record
from governance.results import to_json
from tests.support import agent_actor, call, propose

WORDS = ["JWT", "auth", "queue", "deploy", "database migration", "getUserById", "cache", "数据库"]
texts = st.lists(st.sampled_from(WORDS), min_size=1, max_size=4).map(" ".join)
places = st.sampled_from([{}, {"project": "shop"}, {"project": "shop", "room": "src"}, {"project": "blog"}])
READS = {"palace": {"scope": "palace"}, "project": {"scope": "project"}, "all rooms": {}}


def test_only_what_is_approved_and_in_scope_shapes_an_answer(owner):
    class Palace(RuleBasedStateMachine):
        proposals = Bundle("proposals")

        def __init__(self):
            super().__init__()
            self.savepoint = transaction.savepoint()
            catalog.catalog_of.cache_clear()

        def teardown(self):
            transaction.savepoint_rollback(self.savepoint)

        @rule(target=proposals, text=texts, place=places, approved=st.booleans())
        def propose(self, text, place, approved):
            id = propose(agent_actor(), text, **place)
            if approved:
                self.decide(id, review.approve)
            return id

        @rule(id=proposals, decision=st.sampled_from([review.approve, review.reject, review.undo]))
        def decide(self, id, decision):
            with suppress(Conflict, NotFound):
                decision(owner, id=id)

        @rule(target=proposals, id=proposals, text=texts, flag=st.booleans())
        def challenge(self, id, text, flag):
            with suppress(NotFound):
                if flag:
                    return call(agent_actor(), "flag_record", id=self.record_of(id), reason=text)["id"]
                return propose(agent_actor(), text, supersedes=self.record_of(id))
            return id

        @rule(id=proposals, change=st.sampled_from([records.retire, records.send_back, records.reinstate]))
        def change_authority(self, id, change):
            with suppress(Conflict, NotFound):
                change(owner, id=self.record_of(id))

        @rule(id=proposals, text=texts, place=places)
        def edit(self, id, text, place):
            with suppress(Conflict, NotFound):
                scope = {"scope": "room" if "room" in place else "project" if place else "palace"}
                records.edit(owner, id=self.record_of(id), changes={"content": text} | place | scope)

        @rule(query=texts, scope=st.sampled_from(list(READS)))
        def read(self, query, scope):
            long_lived = self.answers(query, scope)
            with transaction.atomic():
                self.keep_only_what_is_seen(scope)
                fresh = catalog.Catalog("approved")
                with patch.object(catalog, "catalog_of", lambda authority: fresh):
                    assert self.answers(query, scope) == long_lived
                transaction.set_rollback(True)

        def answers(self, query, scope):
            reads = [("get_route", {"intent": query}), ("recall", {"query": query}), ("recall", {})]
            return [
                to_json(call(agent_actor("shop"), tool, **given, **READS[scope])) for tool, given in reads
            ]

        def keep_only_what_is_seen(self, scope):
            seen = Record.objects.filter(authority="approved").exclude(project="blog")
            if scope != "all rooms":
                seen = seen.filter(room="", project__in=["", "shop"] if scope == "project" else [""])
            Proposal.objects.all().delete()
            Record.objects.update(successor=None)
            Record.objects.exclude(pk__in=list(seen.values_list("pk", flat=True))).delete()

        def record_of(self, id):
            return call(owner, "proposal_status", id=id)["target_id"] or "none" if id[:5] == "prop_" else id

    run_state_machine_as_test(Palace, settings=settings(max_examples=25, stateful_step_count=40))
