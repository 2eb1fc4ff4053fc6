from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("extraction", "0002_search_text")]

    operations = [
        migrations.AddField("run", "is_indexed", models.BooleanField(default=False)),
        migrations.AddField("storedanalysis", "stamp", models.CharField(blank=True, max_length=32)),
        migrations.AddField(
            "phraseuse",
            "run",
            models.ForeignKey(
                "extraction.run", models.CASCADE, related_name="+", db_index=False, null=True
            ),
        ),
    ]
