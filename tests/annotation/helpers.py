import json

from django.urls import reverse

from annotation.campaigns import create_campaign, set_open
from annotation.gold import freeze
from annotation.items import language_of
from annotation.judgements import record
from annotation.labels.sheet import SheetCommand
from annotation.models import Annotation
from corpus.models import Role, User
from tests.factories import make_document, make_user

COURSES = {
    "Machine learning": "Neural networks and decision trees learn from training data. Students "
    "tune neural networks by gradient descent, and write Python programs.",
    "Databases": "Relational databases answer SQL queries. Students design relational databases "
    "with indexes, and write Python programs.",
    "Deep learning": "Neural networks with many layers classify images. Students train "
    "convolutional layers by gradient descent on graphics cards.",
}


def make_courses(collection):
    return [make_document(collection, title, abstract=text) for title, text in COURSES.items()]


def campaign_of(collection, *annotators, **options):
    options = {"per_item": len(annotators), "unaided_percent": 0} | options
    return create_campaign(collection, "First round", annotators, **options)


def annotation_of(item, user):
    """As if it had been handed out without suggestions, so that no method has to run."""
    item.language = item.language or language_of(item.documents.first())
    item.save()
    return Annotation.objects.create(item=item, user=user, annotator=user.username, shown=[])


def judge(annotation, accept=(), reject=(), finish=True):
    commands = [SheetCommand("accept", phrase) for phrase in accept]
    commands += [SheetCommand("reject", phrase) for phrase in reject]
    assert record(annotation, commands + [SheetCommand("finish")] * finish) == []
    return annotation


def joined_item(collection, *sheets):
    """Each sheet is one person's, as "ebb=flood neap -tide": a join, a choice and a rejection."""
    users = [make_user(f"p{n}", collection, Role.ANNOTATOR) for n in range(len(sheets))]
    item = campaign_of(collection, *users).items.get()
    for user, sheet in zip(users, sheets, strict=True):
        commands = []
        for main, *variants in (word.split("=") for word in sheet.split()):
            commands.append(
                SheetCommand("reject" if main[0] == "-" else "accept", main.lstrip("-"))
            )
            commands += [SheetCommand("join", variant, main) for variant in variants]
        assert record(annotation_of(item, user), [*commands, SheetCommand("finish")]) == []
    return item


def frozen_gold(collection, phrases_of, name="Gold"):
    user = User.objects.filter(username="goldie").first()
    user = user or make_user("goldie", collection, Role.ANNOTATOR)
    documents = collection.documents.filter(pk__in=[document.pk for document in phrases_of])
    campaign = campaign_of(collection, user, documents=documents)
    for item in campaign.items.all():
        judge(annotation_of(item, user), phrases_of[item.document])
    set_open(campaign, False)
    return freeze(campaign, name, user)


def send(client, user, url_name, pk, *commands):
    """Post commands as the workbench does."""
    values = {"user": user.pk, "commands": json.dumps(commands)}
    return client.post(reverse(url_name, args=[pk]), values, headers={"HX-Request": "true"})
