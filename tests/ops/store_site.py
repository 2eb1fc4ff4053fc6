"""Stores a small site as this version leaves it: `python -m tests.ops.store_site`.

Run it once for each release, and never again for that release: later versions must open the data
folder, the backup and the archive that it writes.
All texts are model-written, and all labels are model-labelled.
"""

import os
import shutil
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from kpsite.boot import open_database

STORED_SITES = Path(__file__).parent / "stored_sites"
STORED_BACKUPS = Path(__file__).parent / "stored_backups"
STORED_ARCHIVES = Path(__file__).parents[1] / "exports" / "stored_archives"
PASSWORD = "a password for tests"
VECTORS = b"tidal 1 0 0\nturbines 0.8 0.2 0\nbearings 0 1 0\nflood 0 0 1\nrivers 0.1 0 0.9\n"
PAPERS = b"""id,title,authors,year,tags,abstract
p1,Tidal turbines,Ann Lee; Bo Chen,2021,Sea,Salt water wears the rotor bearings of tidal turbines.
p2,Rotor bearings,Ann Lee,2022,Sea,Ceramic rotor bearings let tidal turbines feed the island grid.
p3,Flood warnings,Cy Okafor,2022,Land,River gauges and rain radar give early flood warnings.
p4,River gauges,Cy Okafor; Bo Chen,2023,Land,Cheap river gauges measure the streamflow of rivers.
"""
LATER_PAPERS = {
    "p5": ("Sea walls", "Concrete sea walls shelter the harbour from storm surges."),
    "p6": ("Sand dunes", "Marram grass binds the sand dunes along the coast."),
}
SHELF = ("p1", "p2", "p3", "p4")


def fill_site():
    from django.core.files.uploadedfile import SimpleUploadedFile

    from annotation.campaigns import create_campaign, set_open
    from annotation.claims import next_annotation
    from annotation.gold import freeze
    from corpus.documents import edit_document
    from corpus.imports.stages import begin_import, confirm_import
    from corpus.models import Role, User
    from corpus.people.decisions import disown
    from corpus.team import create_collection
    from evaluation.reports.job import start_report
    from extraction.methods import Settings
    from extraction.runs import start_run
    from groups.changes import create_group
    from groups.corrections import correct
    from groups.models import Kind
    from tests.annotation.helpers import judge
    from tests.factories import run_jobs

    maria = User.objects.create_superuser("maria", password=PASSWORD)
    anna = User.objects.create_user("anna", password=PASSWORD)
    collection = create_collection(maria, name="Coast and rivers", description="")
    collection.seats.create(user=anna, role=Role.ANNOTATOR)
    upload = begin_import(collection, [SimpleUploadedFile("papers.csv", PAPERS)], maria)
    run_jobs()
    confirm_import(upload.pk, maria)
    run_jobs()
    papers = {paper.external_id: paper for paper in collection.documents.all()}
    people = {person.name: person for person in collection.people.all()}
    edit_document(papers["p3"].pk, {"title": "Early flood warnings"})
    disown(people["Bo Chen"], papers["p4"])
    correct(people["Ann Lee"], "add", "marine energy", maria)
    create_group(collection, "Engineers", Kind.PERSON, [person.pk for person in people.values()])
    settings = Settings.from_dict({"vectors": "file"})
    start_run(collection, "rva", settings, vectors=SimpleUploadedFile("words.txt", VECTORS))
    run_jobs()
    first = collection.documents.filter(external_id="p1")
    campaign = create_campaign(collection, "First round", [maria, anna], documents=first)
    for user in (maria, anna):
        judge(next_annotation(campaign, user), ["tidal turbines", "rotor bearings"], ["salt water"])
    set_open(campaign, False)
    start_report(collection, f"version:{freeze(campaign, 'First gold', maria).pk}")
    run_jobs()


def add_aged_gold():
    """Gold of each kind, with reports, and then changes to what it was made for."""
    from annotation.campaigns import create_campaign, set_open
    from annotation.claims import next_annotation
    from annotation.gold import freeze
    from annotation.judgements import record
    from annotation.labels.sheet import SheetCommand
    from corpus.documents import delete_document, edit_document, save_documents
    from corpus.models import Collection, User
    from corpus.readers.source import Source
    from evaluation.reports.job import start_report
    from evaluation.reports.uploads import save_predictions
    from groups.changes import create_group
    from groups.models import Kind
    from tests.annotation.helpers import judge
    from tests.factories import make_document, run_jobs

    collection, users = Collection.objects.get(), list(User.objects.order_by("pk"))
    for name, (title, abstract) in LATER_PAPERS.items():
        make_document(collection, title, id=name, abstract=abstract)
    papers = {paper.external_id: paper for paper in collection.documents.all()}
    shelf = create_group(collection, "Shelf", Kind.DOCUMENT, [papers[p].pk for p in SHELF])
    run_jobs()
    line = b'{"group": "Shelf", "member": "p1", "keyphrases": ["tidal turbines"]}'
    save_predictions(collection, Source("outside.jsonl", line), Kind.DOCUMENT)
    subjects = {
        "Papers": {},
        "Shelf": {"groups": [shelf]},
        "People": {"groups": [collection.groups.get(name="Engineers")]},
    }
    for name, subject in subjects.items():
        campaign = create_campaign(collection, name, users, unaided_percent=0, **subject)
        for user in users:
            while annotation := next_annotation(campaign, user):
                titles = [paper.title for paper in annotation.item.documents]
                judge(annotation, titles, ["salt water"])
                if name == "Papers" and user == users[0] and titles == ["Tidal turbines"]:
                    record(annotation, [SheetCommand("join", "salt water", "Tidal turbines")])
        set_open(campaign, False)
        start_report(collection, f"version:{freeze(campaign, f'{name} gold', users[0]).pk}")
        run_jobs()
    edit_document(papers["p2"].pk, {"abstract": "Steel bearings rust."})
    papers["p5"].abstract = "Another import replaced this abstract."
    save_documents(collection, [papers["p5"]])
    delete_document(papers["p6"])
    shelf.delete()
    run_jobs()


def store_backup_and_archive(release):
    from corpus.models import Collection
    from kpsite.archive.zip_file import archive_of
    from kpsite.backups import save_backup

    save_backup(STORED_BACKUPS / f"{release}.zip")
    archive = b"".join(archive_of(Collection.objects.get()))
    (STORED_ARCHIVES / f"{release}.kpsite").write_bytes(archive)


def main():
    with TemporaryDirectory() as home:
        os.environ.update(KPSITE_HOME=home, KPSITE_ENCODER="off", DATABASE_URL="")
        os.environ.update(CELERY_BROKER_URL="", KPSITE_SECRET_KEY="")
        open_database()
        fill_site()
        from django.db import connection

        connection.cursor().execute("VACUUM")
        connection.close()
        Path(home, "secret_key").unlink()
        print(shutil.make_archive(STORED_SITES / version("kpsite"), "zip", home))
        add_aged_gold()
        store_backup_and_archive(version("kpsite"))


if __name__ == "__main__":
    main()
