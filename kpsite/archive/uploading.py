"""Restoring an uploaded archive in a worker."""

from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import Q

from corpus.documents import ALL_OR_NOTHING, IMPORT_JOB
from corpus.importing.uploads import check_sizes, keep_files, kept_files
from corpus.jobs.control import start_job
from corpus.jobs.steps import report_progress, slow
from corpus.members import create_collection
from corpus.models import Import, Job, User
from kpsite.archive.reading import opened
from kpsite.archive.restoring import Progress, check_empty, described_in, empty, restore


def start_restoring(file: UploadedFile, user: User) -> Job:
    """Makes a new collection, which only the user can see."""
    check_sizes([file])
    with opened(file) as archive:
        collection = create_collection(user, described_in(archive).name)
    file.seek(0)
    name = (file.name or "")[:200]
    upload = collection.imports.create(name=name, stage=Import.Stage.STORING, created_by=user)
    keep_files(upload, [file])
    params, link = {"import": upload.pk, ALL_OR_NOTHING: True}, collection.get_absolute_url()
    with transaction.atomic():
        upload.job = start_job(
            collection, f"Restore {name}", work, params, key=IMPORT_JOB, link=link, user=user
        )
        upload.save(update_fields=["job"])
    return upload.job


@slow
def work(job: Job, _: list[Any]) -> None:
    if not (upload := Import.objects.filter(pk=job.params["import"]).first()):
        return
    # A worker that was killed had no chance to take back what it had stored. A retry by hand
    # counts afresh, and by then the collection may hold somebody's own documents.
    was_cut_off = job.batches.filter(Q(attempts__gt=1) | Q(interruptions__gt=0)).exists()
    if job.params.get("begun") and was_cut_off:
        empty(job.collection)
    check_empty(job.collection)
    Job.objects.filter(pk=job.pk).update(params=job.params | {"begun": True})
    with kept_files(upload) as [source], opened(source.content) as archive:  # type: ignore[arg-type]
        restore(archive, job.collection, job.created_by, _reporter(job, archive.table_bytes))
    upload.delete()


def _reporter(job: Job, total: int) -> Progress:
    """In kilobytes, since a job's counters are too small for an archive's bytes."""
    done = 0

    def report(size: int) -> None:
        nonlocal done
        done += size
        report_progress(job, done // 1024, total // 1024)

    return report
