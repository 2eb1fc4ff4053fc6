"""Starting a report, and the first step of its job."""

from collections import Counter
from collections.abc import Iterator, Sequence

from django.db import transaction

from annotation.engine.gold_item import GoldItem
from annotation.gold import changes_since, version_named
from corpus.documents import IMPORT_JOB
from corpus.errors import InputError
from corpus.jobs.control import start_job
from corpus.jobs.steps import Step
from corpus.models import Collection, Job, User
from evaluation.gold.sources import as_gold, languages_in, read_gold, source_in
from evaluation.metrics.matching import DEFAULT_MATCHING, MATCHINGS
from evaluation.models import Report, ReportItem
from evaluation.reports.contestants import chosen_contestants, contestants_in
from evaluation.reports.scoring import score_items
from evaluation.reports.summary import summarise
from extraction.runs.refresh import EXTRACTION_JOB
from groups.store.refresh import GROUPS_JOB, HIERARCHY_JOB, PEERS_JOB

MOST_CONTESTANTS = 30
ITEMS_A_BATCH = {"": 400, "document": 100, "person": 25}


def awaited_jobs(member_kind: str) -> list[str]:
    """Until these have ended, a document that a method has not reached would score zero."""
    return [
        IMPORT_JOB,
        EXTRACTION_JOB,
        *([PEERS_JOB, HIERARCHY_JOB, GROUPS_JOB] if member_kind else []),
    ]


@transaction.atomic
def start_report(
    collection: Collection,
    gold: str = "",
    contestants: Sequence[str] | None = None,
    *,
    matching: str = DEFAULT_MATCHING,
    split: str = "",
    present_only: bool = False,
    include_learned: bool = False,
    user: User | None = None,
) -> Report:
    """`gold` is a key of `sources_in`, and each contestant one of `contestants_in`."""
    source = source_in(collection, gold, split)
    if contestants is None:
        known = contestants_in(collection, source.member_kind)
        contestants = [choice for choice, each in known.items() if not each.has_learned]
    chosen = chosen_contestants(collection, source.member_kind, list(dict.fromkeys(contestants)))
    if not 0 < len(chosen) <= MOST_CONTESTANTS:
        raise InputError(f"Choose between 1 and {MOST_CONTESTANTS} methods to score.")
    if matching not in MATCHINGS:
        raise InputError(f"Match phrases by one of {', '.join(MATCHINGS)}.")
    names = distinct_names([each.name for each in chosen])
    report = collection.reports.create(
        gold=source.choice,
        gold_label=source.label,
        member_kind=source.member_kind,
        contestants=[
            {"choice": each.choice, "name": name, "method": each.method_name}
            for each, name in zip(chosen, names, strict=True)
        ],
        matching=matching,
        split=split,
        present_only=present_only,
        include_learned=include_learned,
        created_by=user,
    )
    after = [*awaited_jobs(source.member_kind), *filter(None, (each.job_key for each in chosen))]
    params, link = {"report": report.pk}, report.get_absolute_url()
    report.job = start_job(collection, str(report), plan, params, after=after, link=link, user=user)
    report.save(update_fields=["job"])
    return report


def repeat_report(report: Report, user: User | None = None, **changes: bool) -> Report:
    """A new report with the same choices, but for `present_only` or `include_learned`."""
    return start_report(
        report.collection,
        report.gold,
        report.choices,
        matching=report.matching,
        split=report.split,
        user=user,
        **{"present_only": report.present_only, "include_learned": report.include_learned}
        | changes,
    )


def distinct_names(names: Sequence[str]) -> Iterator[str]:
    seen: Counter[str] = Counter()
    for name in names:
        seen[name] += 1
        yield name if seen[name] == 1 else f"{name} ({seen[name]})"


def plan(job: Job, _: list[None]) -> list[Step]:
    if not (report := Report.objects.filter(pk=job.params["report"]).first()):
        return []
    gold = read_gold(job.collection, report.gold, report.split)
    contestants = chosen_contestants(job.collection, report.member_kind, report.choices)
    for stored, contestant in zip(report.contestants, contestants, strict=True):
        stored["provenance"] = contestant.provenance()
    report.unfinished = gold.unfinished
    report.suggested = sorted({name for item in gold.items for name in item.suggested_by or ()})
    rows = list(rows_for(report, gold.items))
    with transaction.atomic():
        report.save(update_fields=["contestants", "unfinished", "suggested"])
        report.items.all().delete()
        ids = [row.pk for row in ReportItem.objects.bulk_create(rows, batch_size=2000)]
    return [Step(score_items, ids, ITEMS_A_BATCH[report.member_kind], ReportItem), Step(summarise)]


def rows_for(report: Report, items: Sequence[GoldItem]) -> Iterator[ReportItem]:
    languages = languages_in(report.collection)
    if version_named(report.collection, report.gold):
        changed = {id(item) for item in items if not item.is_frozen_as_annotated}
    else:
        # Gold that is derived has no texts of its own to compare with.
        annotated = [item for item in items if item.texts]
        changed = set(map(id, changes_since(report.collection, annotated).texts))
    # A group's members stay together, so that a batch ranks them at once.
    for item in sorted(items, key=lambda item: item.peers.name if item.peers else ""):
        peers = item.peers
        yield ReportItem(
            report=report,
            document_id=item.document_id,
            person_id=item.person_id,
            group_id=item.group_id,
            member_number=item.member_number,
            papers=item.papers,
            peers_id=item.peers_id,
            label=f"{item.label} · {peers.name}" if peers else item.label,
            gold=vars(as_gold(item, languages)),
            chosen_by=item.by_annotator,
            had_suggestions=None if item.suggested_by is None else bool(item.suggested_by),
            has_changed=id(item) in changed,
        )
