"""The full-text index behind `extraction.search`, in place of the databases' own word lists."""

import django.db.models.deletion
from django.db import migrations, models

from extraction.search import index_documents

ADD = "INSERT INTO extraction_search (rowid, words) VALUES (new.document_id, new.words);"
REMOVE = """INSERT INTO extraction_search (extraction_search, rowid, words)
    VALUES ('delete', old.document_id, old.words);"""
STATEMENTS = {
    "sqlite": [
        *(f"DROP TRIGGER IF EXISTS corpus_search_{name}" for name in ("add", "remove", "change")),
        "DROP TABLE corpus_search",
        # This tokeniser parts words at spaces, and leaves all else as it is.
        """CREATE VIRTUAL TABLE extraction_search USING fts5(
            words, content=extraction_searchtext, content_rowid=document_id, detail=none,
            columnsize=0, tokenize="ascii tokenchars '+#*&.|~='")""",
        f"CREATE TRIGGER extraction_search_add AFTER INSERT ON extraction_searchtext BEGIN {ADD} END",
        f"""CREATE TRIGGER extraction_search_remove AFTER DELETE ON extraction_searchtext
            BEGIN {REMOVE} END""",
        f"""CREATE TRIGGER extraction_search_change AFTER UPDATE ON extraction_searchtext
            WHEN old.words != new.words BEGIN {REMOVE} {ADD} END""",
    ],
    "postgresql": [
        "DROP FUNCTION corpus_search_words CASCADE",
        "ALTER TABLE corpus_document DROP COLUMN search_words",
        """ALTER TABLE extraction_searchtext ADD COLUMN lexemes tsvector GENERATED ALWAYS AS (
            CASE WHEN is_vast THEN 'VAST' ELSE array_to_tsvector(string_to_array(btrim(words), ' ')) END
        ) STORED""",
        "CREATE INDEX extraction_search ON extraction_searchtext USING gin (lexemes)",
    ],
}


def replace_index(apps, schema_editor):
    for statement in STATEMENTS[schema_editor.connection.vendor]:
        schema_editor.execute(statement, params=None)
    documents, texts = (
        apps.get_model("corpus", "Document"),
        apps.get_model("extraction", "SearchText"),
    )
    ids = list(documents.objects.order_by("pk").values_list("pk", flat=True))
    index_documents(ids, documents, texts)


class Migration(migrations.Migration):
    dependencies = [("corpus", "0004_search_distinct_words"), ("extraction", "0001_initial")]

    operations = [
        migrations.CreateModel(
            name="SearchText",
            fields=[
                (
                    "document",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="search_text",
                        serialize=False,
                        to="corpus.document",
                    ),
                ),
                ("language", models.CharField(max_length=20)),
                ("is_vast", models.BooleanField()),
                ("title", models.TextField()),
                ("words", models.TextField()),
            ],
        ),
        migrations.RunPython(replace_index),
    ]
