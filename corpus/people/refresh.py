"""Keeping people up with the documents' authors."""

from django.db import transaction

from corpus.identity.resolver import Resolver
from corpus.jobs.steps import step
from corpus.models import Collection, Job
from corpus.people.authorships import Ledger, assign
from corpus.people.lookup import index_names
from corpus.people.reach import Reach, reach_of
from corpus.people.rows import unreferenced
from corpus.people.staff import adopt_details, follow_orcids, match_waiting_staff
from corpus.people.suggestions import suggest
from corpus.people.visibility import update_listing
from corpus.pipeline import AUTHORS, logged_changes


@step("people.identify", slow=True)
def identify_people(job: Job, _: list[None]) -> None:
    with logged_changes(job.collection, AUTHORS) as changes:
        refresh_people(job.collection, reach_of(job.collection, changes))


def refresh_people(collection: Collection, reach: Reach | None = None) -> None:
    """One paper can be the evidence that joins others, so all names in reach are weighed."""
    ledger = Ledger.read(collection, reach)
    resolver = Resolver(ledger.mentions, ledger.names_beside)
    people = assign(collection, resolver.resolve(), ledger)
    ledger.write({m: person.pk for identity, person in people.items() for m in identity.mentions})
    follow_orcids(collection)
    match_waiting_staff(collection)
    adopt_details(collection)
    found = {person.pk for person in people.values()}
    index_names(collection, reach.people | found if reach else None)
    update_listing(collection)
    with transaction.atomic():
        unreferenced(collection.people.current().filter(listed=False, opted_out=False)).delete()
    suggest(collection, people, resolver.evidence, reach)
