import django.db.models.deletion
from django.db import migrations, models


def outdate_censuses(apps, schema_editor):
    """They did not say who had which documents. The next full count replaces them."""
    apps.get_model("groups", "Artefact").objects.filter(name__endswith=" census").update(version="")
    if schema_editor.connection.vendor == "postgresql":
        # Pending checks would bar the later changes to tables in this transaction.
        schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0009_input_changes_and_filing"),
        ("groups", "0002_listed_members"),
    ]

    operations = [
        migrations.RunPython(outdate_censuses, migrations.RunPython.noop),
        migrations.AddField(
            model_name="artefact",
            name="amends",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="groups.artefact",
            ),
        ),
        migrations.AddField(
            model_name="storedranking",
            name="counts_recipe",
            field=models.CharField(blank=True, max_length=32),
        ),
        migrations.AddField(
            model_name="storedsegment",
            name="digests",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="storedsummary",
            name="stamp",
            field=models.CharField(blank=True, max_length=32),
        ),
        migrations.CreateModel(
            name="FormerSummary",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("document_number", models.BigIntegerField()),
                ("mark", models.BigIntegerField()),
                ("data", models.BinaryField()),
                (
                    "collection",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="corpus.collection",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        fields=["collection", "document_number"],
                        name="groups_form_collect_27fdd1_idx",
                    )
                ],
            },
        ),
    ]
