"""An invented sample: eight researchers' abstracts and sixteen courses, all model-written."""

from pathlib import Path
from urllib.parse import urlencode

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse

from corpus.documents import add_records
from corpus.models import Collection
from corpus.people.refresh import refresh_people
from corpus.readers.files import read_files
from corpus.readers.record import Record
from groups.models import Kind
from groups.origins import group_from_tag

INSTITUTE, CATALOGUE = "Demo: research institute", "Demo: course catalogue"
INVENTED = (
    "An invented sample. The people and texts are model-written, and the supplied keyphrases "
    "are model-labelled. Delete it whenever you like."
)
SAMPLES = {
    INSTITUTE: ("papers.jsonl", Kind.PERSON, ["Computing", "Environment"]),
    CATALOGUE: ("courses.jsonl", Kind.DOCUMENT, ["Computer science", "Machine learning"]),
}


def load_demo() -> None:
    """Once for a data folder: a demo that was deleted stays deleted."""
    marker = settings.KPSITE_HOME / "demo-loaded"
    if not marker.exists() and not Collection.objects.filter(description=INVENTED).exists():
        with transaction.atomic():
            for name, sample in SAMPLES.items():
                load_sample(name, *sample)
    marker.touch()


def load_sample(name: str, file: str, kind: Kind, tags: list[str]) -> None:
    collection = Collection.objects.create(name=name, description=INVENTED)
    records = read_files([Path(__file__).parent / file])
    add_records(collection, (record for record in records if isinstance(record, Record)))
    refresh_people(collection)
    for tag in tags:
        group_from_tag(collection, tag, kind, tag)


def examples_in(collections: QuerySet[Collection]) -> dict[str, str]:
    """A telling page for each of the three uses, as far as the demo is among these collections."""
    demos = {demo.name: demo for demo in collections.filter(description=INVENTED)}
    examples = {}
    if institute := demos.get(INSTITUTE):
        if paper := institute.documents.listed().order_by("pk").first():
            examples["gold"] = paper.get_absolute_url()
        if person := institute.people.listed().filter(name="Amara Okonjo").first():
            examples["profile"] = person.get_absolute_url()
    if (catalogue := demos.get(CATALOGUE)) and (
        course := catalogue.documents.order_by("pk").first()
    ):
        groups = list(catalogue.groups.order_by("pk").values_list("pk", flat=True)[:2])
        query = urlencode({"kind": Kind.DOCUMENT, "member": course.pk, "group": groups}, doseq=True)
        examples["comparison"] = f"{reverse('compare', args=[catalogue.pk])}?{query}"
    return examples
