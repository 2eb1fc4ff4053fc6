import uuid

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("corpus", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="PaperVector",
            fields=[
                (
                    "document",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="vector",
                        serialize=False,
                        to="corpus.document",
                    ),
                ),
                ("digest", models.CharField(max_length=32)),
                ("recipe", models.CharField(max_length=32)),
                ("data", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="PeopleStamp",
            fields=[
                (
                    "collection",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="corpus.collection",
                    ),
                ),
                ("token", models.UUIDField(default=uuid.uuid4)),
            ],
        ),
        migrations.CreateModel(
            name="StoredEncoder",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=500, unique=True)),
                ("version", models.CharField(max_length=16)),
                ("data", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Artefact",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=50)),
                ("version", models.CharField(max_length=50)),
                ("recipe", models.CharField(max_length=32)),
                ("token", models.UUIDField(default=uuid.uuid4)),
                ("size", models.BigIntegerField(null=True)),
                ("from_bodies", models.BooleanField(default=False)),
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
        ),
        migrations.CreateModel(
            name="ArtefactPart",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("data", models.BinaryField()),
                (
                    "artefact",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="parts",
                        to="groups.artefact",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Group",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                (
                    "kind",
                    models.CharField(
                        choices=[("document", "Documents"), ("person", "People")], max_length=10
                    ),
                ),
                (
                    "origin",
                    models.CharField(
                        choices=[
                            ("picked", "Picked"),
                            ("tag", "Tag"),
                            ("search", "Search"),
                            ("table", "Table"),
                            ("nearest", "Nearest peers"),
                            ("cluster", "Cluster"),
                            ("department", "Department"),
                        ],
                        default="picked",
                        max_length=10,
                    ),
                ),
                ("rule", models.TextField(blank=True)),
                ("follows_rule", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("themes", models.JSONField(default=list)),
                ("recipe", models.CharField(blank=True, max_length=32)),
                (
                    "around",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="corpus.person",
                    ),
                ),
                (
                    "collection",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="groups",
                        to="corpus.collection",
                    ),
                ),
                (
                    "created_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["name", "pk"],
            },
        ),
        migrations.AddField(
            model_name="artefact",
            name="group",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="groups.group",
            ),
        ),
        migrations.CreateModel(
            name="GroupMember",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "document",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to="corpus.document",
                    ),
                ),
                (
                    "group",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="members",
                        to="groups.group",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to="corpus.person",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Hierarchy",
            fields=[
                (
                    "collection",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="hierarchy",
                        serialize=False,
                        to="corpus.collection",
                    ),
                ),
                ("topics_name", models.CharField(blank=True, max_length=255)),
                ("vectors_name", models.CharField(blank=True, max_length=255)),
                ("vectors_file", models.FileField(blank=True, max_length=300, upload_to="vectors")),
                ("seed", models.PositiveIntegerField(default=0)),
                ("documents", models.PositiveIntegerField(default=0)),
                ("trained_at", models.DateTimeField(null=True)),
                ("notice", models.TextField(blank=True)),
                ("trained_from", models.JSONField(default=dict)),
                ("topics", models.JSONField(null=True)),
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
        ),
        migrations.CreateModel(
            name="PastedText",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("token", models.UUIDField(default=uuid.uuid4, unique=True)),
                ("by_public", models.BooleanField()),
                ("text", models.TextField()),
                (
                    "collection",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="corpus.collection",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SearchCount",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("minute", models.PositiveBigIntegerField()),
                ("reader", models.CharField(max_length=64)),
                ("searches", models.PositiveIntegerField(default=0)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("minute", "reader"), name="one_count")
                ],
            },
        ),
        migrations.CreateModel(
            name="StoredRanking",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("method", models.CharField(max_length=50)),
                ("mark", models.BigIntegerField()),
                ("recipe", models.CharField(max_length=32)),
                ("ranking", models.JSONField()),
                (
                    "document",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="corpus.document",
                    ),
                ),
                (
                    "group",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rankings",
                        to="groups.group",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="corpus.person",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="StoredSegment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveBigIntegerField()),
                ("version", models.CharField(max_length=10)),
                ("recipe", models.CharField(max_length=32)),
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
        ),
        migrations.CreateModel(
            name="StoredSummary",
            fields=[
                (
                    "document",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="summary",
                        serialize=False,
                        to="corpus.document",
                    ),
                ),
                ("digest", models.CharField(max_length=32)),
                ("recipe", models.CharField(max_length=32)),
                ("version", models.CharField(max_length=50)),
                ("mark", models.BigIntegerField()),
                ("has_text", models.BooleanField()),
                ("has_body", models.BooleanField()),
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
        ),
        migrations.CreateModel(
            name="Tuning",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("is_active", models.BooleanField(default=False)),
                ("method", models.CharField(blank=True, max_length=50)),
                ("alpha", models.FloatField(null=True)),
                ("model_version", models.CharField(blank=True, max_length=50)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("learned_from", models.JSONField(default=dict)),
                ("model", models.BinaryField(null=True)),
                (
                    "collection",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tunings",
                        to="corpus.collection",
                    ),
                ),
                (
                    "created_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="Correction",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("phrase", models.CharField(max_length=200)),
                ("language", models.CharField(max_length=20)),
                ("pinned", models.BooleanField(default=False)),
                ("hidden", models.BooleanField(default=False)),
                ("wording", models.CharField(blank=True, max_length=200)),
                ("made_at", models.DateTimeField(auto_now=True)),
                (
                    "made_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="corrections",
                        to="corpus.person",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("hidden", True), ("pinned", True), _negated=True),
                        name="pinned_or_hidden",
                    )
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="group",
            constraint=models.UniqueConstraint(
                fields=("collection", "kind", "name"), name="one_group_a_name"
            ),
        ),
        migrations.AddIndex(
            model_name="artefact",
            index=models.Index(
                fields=["collection", "name", "group"], name="groups_arte_collect_d2a0ba_idx"
            ),
        ),
        migrations.AddConstraint(
            model_name="groupmember",
            constraint=models.UniqueConstraint(
                fields=("group", "document"), name="document_once_a_group"
            ),
        ),
        migrations.AddConstraint(
            model_name="groupmember",
            constraint=models.UniqueConstraint(
                fields=("group", "person"), name="person_once_a_group"
            ),
        ),
        migrations.AddConstraint(
            model_name="groupmember",
            constraint=models.CheckConstraint(
                condition=models.Q(("document", None), ("person", None), _connector="XOR"),
                name="member_of_one_kind",
            ),
        ),
        migrations.AddIndex(
            model_name="storedranking",
            index=models.Index(fields=["group", "document"], name="groups_stor_group_i_a054d0_idx"),
        ),
        migrations.AddIndex(
            model_name="storedranking",
            index=models.Index(fields=["group", "person"], name="groups_stor_group_i_af4c00_idx"),
        ),
        migrations.AddConstraint(
            model_name="storedsegment",
            constraint=models.UniqueConstraint(fields=("collection", "number"), name="one_segment"),
        ),
        migrations.AddIndex(
            model_name="storedsummary",
            index=models.Index(
                fields=["collection", "has_body", "has_text", "version"],
                name="groups_stor_collect_d560c7_idx",
            ),
        ),
        migrations.AddConstraint(
            model_name="tuning",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_active", True)),
                fields=("collection",),
                name="one_active_tuning",
            ),
        ),
    ]
