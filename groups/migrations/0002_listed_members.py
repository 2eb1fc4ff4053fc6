"""Nothing says who was added by hand to an older table's group, so its next upload asks."""

from django.db import migrations, models


def list_departments(apps, schema_editor):
    """The staff table undid every change by hand, so all of these members are its own."""
    members = apps.get_model("groups", "GroupMember").objects
    members.filter(group__origin="department").update(is_listed=True)


class Migration(migrations.Migration):
    dependencies = [("groups", "0001_initial")]

    operations = [
        migrations.AddField("groupmember", "is_listed", models.BooleanField(default=False)),
        migrations.RunPython(list_departments, migrations.RunPython.noop),
    ]
