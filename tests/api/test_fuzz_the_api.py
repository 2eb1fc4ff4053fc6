"""Schemathesis calls every operation in this process. KPSITE_FUZZ_EXAMPLES sets how often."""

import os

import pytest
import schemathesis
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from django.utils.timezone import now
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

from corpus.accounts import issue_token
from corpus.people.decisions import merge
from evaluation.learning import start_lesson

EXAMPLES = int(os.environ.get("KPSITE_FUZZ_EXAMPLES", 3))


@pytest.fixture
def schema(db):
    # As Django's test client does, or the first request would end the test's transaction.
    signals = request_started, request_finished
    for signal in signals:
        signal.disconnect(close_old_connections)
    yield schemathesis.openapi.from_wsgi("/api/v1/openapi.json", get_wsgi_application())
    for signal in signals:
        signal.connect(close_old_connections)


@pytest.fixture
def ids(world, annotator):
    """A real value for each parameter that a path can have."""
    report = world.collection.imports.get()
    *_, kept, merged = world.people.values()
    return {
        "collection_id": world.collection.pk,
        "document_id": world.documents[0].pk,
        "import_id": report.pk,
        "note_id": report.notes.create(outcome="refused", file="a.csv", line=2, cause="empty").pk,
        "run_id": world.run.pk,
        "job_id": world.report.job_id,
        "group_id": world.groups[0].pk,
        "person_id": world.people["Ada"].pk,
        "campaign_id": world.campaign.pk,
        "item_id": world.campaign.items.first().pk,
        "annotation_id": annotator.annotations.first().pk,
        "report_id": world.report.pk,
        "lesson_id": start_lesson(world.collection).pk,
        "member_id": annotator.seats.get().pk,
        "account_id": annotator.pk,
        "invitation_id": world.collection.invitations.create(role=1, expires_at=now()).pk,
        "change_id": merge(kept, [merged]).pk,
        "source": f"version:{world.version.pk}",
    }


def test_no_call_gives_a_server_error_or_an_undocumented_answer(schema, world, ids, manager):
    headers, statuses = {"Authorization": f"Bearer {issue_token(manager, 'fuzz')}"}, []

    def call(case):
        # Random ids would almost never get past the access check.
        case.path_parameters = {name: ids[name] for name in case.path_parameters}
        with transaction.atomic():
            response = case.call(headers=headers)
            transaction.set_rollback(True)
        case.validate_response(response, checks=[not_a_server_error, response_schema_conformance])
        statuses.append(response.status_code)

    options = settings(
        max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
    )
    for result in schema.get_all_operations():
        operation = result.ok()
        options(given(operation.as_strategy())(call))()
    assert sum(status < 300 for status in statuses) > len(statuses) / 3
