from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0005_withheld_people"),
    ]

    operations = [
        migrations.AddField(
            model_name="person",
            name="withheld_names",
            field=models.TextField(blank=True, default=""),
        ),
    ]
