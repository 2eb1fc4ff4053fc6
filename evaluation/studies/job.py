"""Running any study on the workers."""

from dataclasses import asdict

from django.db import transaction
from django.urls import reverse

from annotation.gold import version_named
from common.errors import InputError
from corpus.jobs.control import start_job
from corpus.jobs.steps import Step, step
from corpus.models import Job, User
from evaluation.models import Measurement, Report, Study
from evaluation.studies.table import STUDIES, studies_for


@transaction.atomic
def start_study(report: Report, kind: str, user: User | None = None) -> Study:
    """One that is running or finished is returned as it is."""
    if kind not in studies_for(report):
        raise InputError(f"This report's studies are {', '.join(studies_for(report))}.")
    if not (report.summary or {}).get("boards"):
        raise InputError("The report has no scores to study.")
    if report.gold.startswith("version:") and not version_named(report.collection, report.gold):
        raise InputError(f"“{report.gold_label}” has been deleted, and with it the texts to study.")
    study, _ = report.studies.get_or_create(kind=kind)
    if study.tables is None and not (study.job and study.job.is_active):
        link, params = reverse("report_studies", args=[report.pk]), {"study": study.pk}
        label = STUDIES[kind].label
        study.job = start_job(report.collection, label, plan, params, link=link, user=user)
        study.save()
    return study


def study_of(job: Job) -> Study | None:
    return Study.objects.select_related("report").filter(pk=job.params["study"]).first()


@step("studies.plan")
def plan(job: Job, _: list[None]) -> list[Step]:
    if not (study := study_of(job)):
        return []
    code = STUDIES[study.kind].code
    return [Step(measure_parts, code.parts(study.report), code.BATCH), Step(conclude)]


@step("studies.measure", slow=True)
def measure_parts(job: Job, parts: list[int]) -> None:
    if study := study_of(job):
        found = STUDIES[study.kind].code.measure(study.report, parts)
        rows = [Measurement(study=study, part=part, values=own) for part, own in found.items()]
        Measurement.objects.bulk_create(rows, ignore_conflicts=True)


@step("studies.conclude")
def conclude(job: Job, _: list[None]) -> None:
    if not (study := study_of(job)) or study.tables is not None:
        return
    if job.failed:
        raise InputError("Some parts failed, so there is no result. Retry the job.")
    if not (values := list(study.measurements.order_by("part").values_list("values", flat=True))):
        raise InputError("There is nothing to measure: no item has gold words in its text.")
    study.tables = list(map(asdict, STUDIES[study.kind].code.tables(study.report, values)))
    with transaction.atomic():
        study.save(update_fields=["tables"])
        study.measurements.all().delete()
