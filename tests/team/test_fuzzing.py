"""Requests generated from our own schema, valid and not."""

import schemathesis
from django.core.handlers.wsgi import WSGIHandler
from hypothesis import given, settings
from hypothesis.strategies import one_of
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

from governance import tokens
from tests.support import propose, publish
from tests.team.support import bearer


def test_no_request_gets_a_server_error_or_an_undocumented_answer(transactional_db, owner):
    publish(owner, "Use JWT for auth", project="shop")
    propose(owner, "Use sessions", project="shop")
    headers = bearer(tokens.create(owner, name="fuzzer", role="human")["token"]) | {"Host": "localhost"}
    schema = schemathesis.openapi.from_wsgi("/api/v1/schema/", WSGIHandler())
    schema.config.generation.update(with_security_parameters=False)

    for found in schema.get_all_operations():

        @settings(max_examples=8)
        @given(case=one_of([found.ok().as_strategy(generation_mode=mode) for mode in GenerationMode]))
        def send(case):
            answer = case.call(headers=headers)
            assert answer.status_code != 401
            case.validate_response(answer, checks=[not_a_server_error, response_schema_conformance])

        send()
