from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("extraction", "0004_stable_recipes")]

    operations = [
        migrations.RemoveIndex("phraseuse", "extraction__collect_821121_idx"),
        migrations.RemoveField("phraseuse", "collection"),
        migrations.AlterField(
            "phraseuse",
            "run",
            models.ForeignKey("extraction.run", models.CASCADE, related_name="+", db_index=False),
        ),
        migrations.AlterField(
            "phraseuse",
            "document",
            models.ForeignKey(
                "corpus.document", models.CASCADE, related_name="phrase_uses", db_index=False
            ),
        ),
        migrations.AddIndex(
            "phraseuse", models.Index(fields=["run", "key", "-score"], name="uses_by_phrase")
        ),
        migrations.AddIndex(
            "phraseuse", models.Index(fields=["document", "run"], name="uses_by_document")
        ),
    ]
