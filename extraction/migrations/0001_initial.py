import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("corpus", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="StoredAnalysis",
            fields=[
                (
                    "document",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="analysis",
                        serialize=False,
                        to="corpus.document",
                    ),
                ),
                ("digest", models.CharField(max_length=32)),
                ("recipe", models.CharField(max_length=32)),
                ("language", models.CharField(max_length=20)),
                ("data", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("method", models.CharField(max_length=50)),
                ("settings", models.JSONField(default=dict)),
                ("is_automatic", models.BooleanField(default=False)),
                ("is_default", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("vectors_file", models.FileField(blank=True, max_length=300, upload_to="vectors")),
                ("learned_from", models.JSONField(default=list)),
                ("model", models.BinaryField(null=True)),
                (
                    "collection",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="runs",
                        to="corpus.collection",
                    ),
                ),
                (
                    "job",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="corpus.job",
                    ),
                ),
            ],
            options={
                "ordering": ["-is_default", "pk"],
                "base_manager_name": "objects",
            },
        ),
        migrations.CreateModel(
            name="Result",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=32)),
                ("recipe", models.CharField(max_length=32)),
                ("language", models.CharField(max_length=20)),
                ("notice", models.TextField(blank=True)),
                ("provenance", models.JSONField()),
                ("keyphrases", models.JSONField()),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="results",
                        to="corpus.document",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="results",
                        to="extraction.run",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Phrase",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=300)),
                ("spelling", models.CharField(max_length=300)),
                ("documents", models.PositiveIntegerField()),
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
                "ordering": ["-documents", "key"],
                "indexes": [
                    models.Index(
                        fields=["collection", "-documents", "key"],
                        name="extraction__collect_8a59aa_idx",
                    )
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("collection", "key"), name="one_phrase")
                ],
            },
        ),
        migrations.CreateModel(
            name="PhraseUse",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=300)),
                ("spelling", models.CharField(max_length=300)),
                ("score", models.FloatField()),
                (
                    "collection",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="corpus.collection",
                    ),
                ),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="phrase_uses",
                        to="corpus.document",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        fields=["collection", "key", "-score"],
                        name="extraction__collect_821121_idx",
                    )
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="run",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_default", True)),
                fields=("collection",),
                name="one_default_run",
            ),
        ),
        migrations.AddConstraint(
            model_name="run",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_automatic", True)),
                fields=("collection", "method"),
                name="one_automatic_run_a_method",
            ),
        ),
        migrations.AddIndex(
            model_name="result",
            index=models.Index(
                condition=models.Q(("notice", ""), _negated=True),
                fields=["run"],
                name="results_with_notice",
            ),
        ),
        migrations.AddConstraint(
            model_name="result",
            constraint=models.UniqueConstraint(fields=("run", "document"), name="one_result"),
        ),
    ]
