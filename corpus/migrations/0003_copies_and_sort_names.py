"""The documents' new columns may be null, so SQLite adds them without rebuilding the table."""

from collections import defaultdict

from django.db import migrations, models

from corpus.names import sort_key


def fill_sort_names(apps, schema_editor):
    Person, Authorship = (apps.get_model("corpus", name) for name in ("Person", "Authorship"))
    alias = schema_editor.connection.alias
    spellings = defaultdict(set)
    for pk, name in Authorship.objects.using(alias).values_list("person", "name").iterator():
        spellings[pk].add(name)
    people = [
        Person(pk=pk, sort_name=sort_key(name, spellings[pk])[:300])
        for pk, name in Person.objects.using(alias).values_list("pk", "name")
    ]
    Person.objects.using(alias).bulk_update(people, ["sort_name"], batch_size=500)


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0002_search"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="person",
            name="corpus_pers_collect_d9b483_idx",
        ),
        migrations.AddField(
            model_name="document",
            name="added_text",
            field=models.TextField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="document",
            name="copies",
            field=models.JSONField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="person",
            name="sort_name",
            field=models.CharField(blank=True, max_length=300),
        ),
        migrations.AddIndex(
            model_name="person",
            index=models.Index(
                fields=["collection", "sort_name", "id"], name="corpus_pers_collect_e272f8_idx"
            ),
        ),
        migrations.RunPython(fill_sort_names, migrations.RunPython.noop),
    ]
