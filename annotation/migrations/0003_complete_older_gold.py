from django.db import migrations

from annotation.older_gold import complete_older_gold


def complete(apps, schema_editor):
    for pk in list(apps.get_model("corpus.Collection").objects.values_list("pk", flat=True)):
        complete_older_gold(apps, pk)


class Migration(migrations.Migration):
    dependencies = [("annotation", "0002_frozen_copies")]

    operations = [migrations.RunPython(complete, migrations.RunPython.noop)]
