"""Fingerprints are made again, with the keys that find a title which was cut short."""

from django.db import migrations, models

from common.batches import in_batches
from corpus.readers.likeness import Keys, keys_of
from corpus.readers.record import Record

TEXT = ("title", "abstract", "body")


def fill_fingerprints(apps, schema_editor):
    Document, Fingerprint = (apps.get_model("corpus", name) for name in ("Document", "Fingerprint"))
    alias = schema_editor.connection.alias
    documents = Document.objects.using(alias)
    for ids in in_batches(list(documents.values_list("pk", flat=True)), 200):
        fingerprints = []
        for row in documents.filter(pk__in=ids).values("pk", "collection", "edited", *TEXT):
            imported = Record(**{name: row["edited"].get(name, row[name]) for name in TEXT})
            keys = keys_of(imported)._asdict()
            fingerprints.append(
                Fingerprint(document_id=row["pk"], collection_id=row["collection"], **keys)
            )
        Fingerprint.objects.using(alias).bulk_create(
            fingerprints,
            update_conflicts=True,
            unique_fields=["document"],
            update_fields=Keys._fields,
        )


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0006_withheld_names"),
    ]

    operations = [
        migrations.AddField(
            model_name="fingerprint",
            name="text_opening",
            field=models.CharField(blank=True, max_length=16),
        ),
        migrations.AddField(
            model_name="fingerprint",
            name="title_opening",
            field=models.CharField(blank=True, max_length=16),
        ),
        migrations.AddField(
            model_name="import",
            name="encoding",
            field=models.CharField(blank=True, max_length=40),
        ),
        migrations.AddField(
            model_name="import",
            name="findings",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="import",
            name="header_rows",
            field=models.JSONField(default=dict),
        ),
        migrations.AddIndex(
            model_name="fingerprint",
            index=models.Index(
                fields=["collection", "title_opening"], name="corpus_fing_collect_8ca8af_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="fingerprint",
            index=models.Index(
                fields=["collection", "text_opening"], name="corpus_fing_collect_31f590_idx"
            ),
        ),
        migrations.RunPython(fill_fingerprints, migrations.RunPython.noop),
    ]
