"""A collection that holds one of everything, with markup wherever a person can type."""

from annotation.campaigns import create_campaign
from annotation.claims import next_annotation
from corpus.accounts import issue_token
from corpus.imports.intake import store_records
from corpus.models import ApiToken, Role
from corpus.people.decisions import merge
from corpus.readers.record import Record
from corpus.team import invite
from evaluation.learning import start_lesson
from evaluation.models import Upload
from evaluation.reports.job import start_report
from groups.changes import create_group
from groups.corrections import correct
from tests.annotation.helpers import COURSES, frozen_gold, judge
from tests.evaluation.helpers import perfect
from tests.factories import make_document, make_user, run_jobs

SECRET = "Quokka"
MARKUP = f'{SECRET} <x-mark a="1">'
IN_BODY = "Ask yourself why"


def build_world(collection, manager):
    """The objects, by the part of an address that comes before their id."""
    collection.name = collection.description = MARKUP
    collection.save()
    documents = [
        make_document(
            collection,
            f"{title} {MARKUP}",
            [f"Ada {SECRET}", f"{name} {SECRET}", f"Zed {MARKUP}"],
            id=str(number),
            abstract=f"{MARKUP} {text}",
            body=f"{IN_BODY} wombats dig. {text}",
            keyphrases=["neural networks", MARKUP],
            tags=[MARKUP],
            year=2020 + number,
        )
        for number, (name, (title, text)) in enumerate(
            zip(("Bo", "Cy", "Di"), COURSES.items(), strict=True)
        )
    ]
    run_jobs()
    ada, *others = collection.people.order_by("name")
    change = merge(others[1], [others[2]], manager)
    correct(ada, "add", MARKUP, manager)
    group = create_group(collection, MARKUP, "document", [document.pk for document in documents])
    version = frozen_gold(collection, {document: [MARKUP] for document in documents}, MARKUP)
    perfect(collection, documents)
    report, lesson = start_report(collection, "supplied"), start_lesson(collection, "supplied")
    imported = store_records(collection, [Record("0", f"Another {MARKUP}")], name=MARKUP)
    run_jobs()

    owner = make_user("olga", collection, Role.ANNOTATOR)
    campaign = create_campaign(collection, MARKUP, [owner], per_item=1, guidelines=MARKUP)
    annotation = judge(next_annotation(campaign, owner), [MARKUP])
    invite(collection, Role.VIEWER, manager)
    issue_token(owner, MARKUP)
    return owner, {
        "collections": collection,
        "accounts": owner,
        "tokens": ApiToken.objects.get(user=owner),
        "members": collection.seats.get(user=owner),
        "invitations": collection.invitations.get(),
        "jobs": collection.jobs.last(),
        "imports": imported,
        "conflicts": imported.notes.get(),
        "import-notes": imported.notes.get(),
        "documents": documents[0],
        "papers": documents[0],
        "authors": ada,
        "people": ada,
        "author-changes": change,
        "runs": collection.runs.last(),
        "groups": group,
        "campaigns": campaign,
        "annotations": annotation,
        "items": annotation.item,
        "gold": version,
        "reports": report,
        "report-items": report.items.first(),
        "predictions": Upload.objects.get(),
        "lessons": lesson,
    }
