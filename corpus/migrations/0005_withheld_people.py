from django.db import migrations, models


def show_those_in_no_doubt(apps, _):
    """The rest stay withheld until the job that an upgrade starts has looked into them."""
    people = apps.get_model("corpus", "Person").objects
    with_opt_outs = people.filter(opted_out=True).values("collection")
    people.exclude(collection__in=with_opt_outs).exclude(name__contains="@").update(withheld=False)


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0004_search_distinct_words"),
    ]

    operations = [
        migrations.AddField(
            model_name="person",
            name="name_keys",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AddField(
            model_name="person",
            name="withheld",
            field=models.BooleanField(default=True),
        ),
        migrations.AlterField(
            model_name="personchange",
            name="kind",
            field=models.CharField(
                choices=[("merge", "Merge"), ("split", "Split"), ("apart", "Apart")], max_length=5
            ),
        ),
        migrations.RunPython(show_those_in_no_doubt, migrations.RunPython.noop),
    ]
