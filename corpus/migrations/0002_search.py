"""The first full-text index. The one that `extraction` makes replaces it."""

from django.db import migrations

WORDS = """{row}.external_id || ' ' || {row}.title || ' ' || coalesce(
    (SELECT group_concat(json_extract(value, '$.name'), ' ') FROM json_each({row}.authors)), ''
) || ' ' || {row}.abstract || ' ' || {row}.body"""
ADD = f"INSERT INTO corpus_search (rowid, words) VALUES (new.id, {WORDS.format(row='new')});"
REMOVE = f"""INSERT INTO corpus_search (corpus_search, rowid, words)
    VALUES ('delete', old.id, {WORDS.format(row="old")});"""
SQLITE_TRIGGERS = [
    f"CREATE TRIGGER corpus_search_add AFTER INSERT ON corpus_document BEGIN {ADD} END",
    f"CREATE TRIGGER corpus_search_remove AFTER DELETE ON corpus_document BEGIN {REMOVE} END",
    f"""CREATE TRIGGER corpus_search_change AFTER UPDATE OF external_id, title, authors, abstract, body
        ON corpus_document BEGIN {REMOVE} {ADD} END""",
]
STATEMENTS = {
    "sqlite": [
        """CREATE VIRTUAL TABLE corpus_search
            USING fts5(words, content='', detail=none, tokenize='porter unicode61')""",
        *SQLITE_TRIGGERS,
    ],
    # A tsvector holds at most 1 MB, which 250,000 characters cannot exceed.
    "postgresql": [
        """ALTER TABLE corpus_document ADD COLUMN search_words tsvector GENERATED ALWAYS AS (
            strip(to_tsvector('english', translate(left(
                external_id || ' ' || title || ' ' || jsonb_path_query_array(authors, '$[*].name')::text
                || ' ' || abstract || ' ' || body, 250000), '-/.:@<>&~_', '          ')))
        ) STORED""",
        "CREATE INDEX corpus_search ON corpus_document USING gin (search_words)",
    ],
}


def create_index(apps, schema_editor):
    for statement in STATEMENTS[schema_editor.connection.vendor]:
        schema_editor.execute(statement, params=None)


class Migration(migrations.Migration):
    dependencies = [("corpus", "0001_initial")]
    operations = [migrations.RunPython(create_index)]
