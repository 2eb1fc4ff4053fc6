from django.db import migrations, models
from django.db.models import F
from django.utils import timezone

# Up to 0.2.0, a batch held its function's dotted path. `None` marks a step that is gone: its job
# only kept derived data current, which the site sees to again when it starts.
NAMES = {
    "corpus.importing.stages.read_upload": "imports.read",
    "corpus.importing.stages.plan_storing": "imports.plan",
    "corpus.importing.stages.store_staged": "imports.store",
    "corpus.importing.stages.plan_conflicts": "imports.plan_conflicts",
    "corpus.importing.stages.add_conflicts": "imports.add_conflicts",
    "corpus.importing.stages.finish": "imports.finish",
    "corpus.people.refresh.work": "people.identify",
    "extraction.runs.refresh.plan": None,
    "extraction.runs.refresh.announce": None,
    "extraction.runs.analyses.analyse_the_rest": None,
    "extraction.runs.analyses.analyse_documents": None,
    "extraction.runs.results.rank_documents": "runs.rank",
    "extraction.runs.starting.fit": "runs.fit",
    "extraction.runs.starting.reindex": None,
    "extraction.runs.phrases.index_documents": None,
    "extraction.runs.phrases.count_phrases": None,
    "groups.store.refresh.plan": None,
    "groups.store.refresh.count": None,
    "groups.store.refresh.start_groups": None,
    "groups.store.refresh.rank_directory": None,
    "groups.store.refresh.start_hierarchy": None,
    "groups.store.summaries.summarise_documents": None,
    "groups.store.counting.count_statistics": None,
    "groups.store.counting.count_everyone": None,
    "groups.store.group_refresh.plan": None,
    "groups.store.group_refresh.refresh_group": None,
    "groups.store.group_refresh.rank_members": None,
    "groups.store.training.train": "hierarchy.train",
    "groups.manage.clusters.find_clusters": "groups.find_clusters",
    "groups.experts.indexing.plan_index": None,
    "groups.experts.indexing.build_segments": None,
    "groups.experts.indexing.fetch": None,
    "groups.experts.indexing.plan_encoding": None,
    "groups.experts.indexing.encode_papers": None,
    "groups.experts.indexing.index_vectors": None,
    "evaluation.lessons.teaching.teach": "learning.learn",
    "evaluation.lessons.teaching.conclude": "learning.conclude",
    "evaluation.reports.starting.plan": "reports.plan",
    "evaluation.reports.scoring.score_items": "reports.score",
    "evaluation.reports.summary.summarise": "reports.summarise",
    "evaluation.studies.running.plan": "studies.plan",
    "evaluation.studies.running.measure_parts": "studies.measure",
    "evaluation.studies.running.conclude": "studies.conclude",
    "kpsite.archive.uploading.work": "archives.restore",
}
SLOW = [
    "people.identify",
    "runs.fit",
    "hierarchy.train",
    "groups.find_clusters",
    "learning.learn",
    "studies.measure",
    "archives.restore",
]


def name_steps(apps, schema_editor):
    batches = apps.get_model("corpus", "Batch").objects
    jobs = apps.get_model("corpus", "Job").objects
    gone = [path for path, name in NAMES.items() if not name]
    for job_id in set(batches.filter(step__in=gone).values_list("job", flat=True)):
        batches.filter(job=job_id).delete()
        jobs.filter(pk=job_id).update(state="done", failed=0, error="", finished_at=timezone.now())
    for path in NAMES.keys() - gone:
        batches.filter(step=path).update(step=NAMES[path], is_slow=NAMES[path] in SLOW)
    # No message was sent for these, and their workers are gone. The next worker starts them afresh.
    batches.filter(state="running").update(interruptions=F("interruptions") + 1)
    batches.filter(state__in=["queued", "running"]).update(state="waiting", claim="")
    jobs.filter(state__in=["queued", "running"]).update(state="waiting")
    if schema_editor.connection.vendor == "postgresql":
        # A restore migrates in one transaction, where pending checks would bar later changes.
        schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [("corpus", "0009_input_changes_and_filing")]

    operations = [
        migrations.RemoveIndex("batch", "corpus_batc_state_ab1fa8_idx"),
        migrations.RemoveField("batch", "heartbeat_at"),
        migrations.RenameField("batch", "function", "step"),
        migrations.AddField("batch", "is_slow", models.BooleanField(default=False)),
        migrations.AddField("batch", "due_at", models.DateTimeField(null=True)),
        migrations.AddField("batch", "task", models.CharField(blank=True, max_length=36)),
        migrations.AddIndex("batch", models.Index(fields=["state", "due_at"], name="batches_due")),
        migrations.AddIndex(
            "job", models.Index(fields=["collection", "key", "id"], name="jobs_by_key")
        ),
        migrations.AddField("collection", "is_deleted", models.BooleanField(default=False)),
        migrations.RunPython(name_steps),
    ]
