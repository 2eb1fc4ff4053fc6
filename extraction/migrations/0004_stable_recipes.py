"""Recipes no longer hold the stop phrases, nor settings that their method does not read.

Whatever was current under its old recipe gets the new one, so that nothing is analysed again.
"""

import hashlib
import json

from django.db import migrations

# Every setting, in the order in which the old recipes listed them.
DEFAULTS = {
    "top": 15,
    "stop_phrases": [],
    "language": "",
    "seed": 0,
    "variant": "A-A",
    "scope": "abstract",
    "vectors": "local",
    "vectors_file": "",
    "dimensions": 50,
}


def recipe_of(*ingredients):
    return hashlib.blake2b(json.dumps(ingredients).encode(), digest_size=16).hexdigest()


def recipes_of(rows):
    return list(rows.order_by().values_list("recipe", flat=True).distinct())


def rename_analyses(analyses, stop_phrases):
    for recipe in recipes_of(analyses):
        rows = analyses.filter(recipe=recipe)
        data = bytes(rows.values_list("data", flat=True)[0])
        version = data.partition(b"\n")[0].decode(errors="replace")
        new = recipe_of(version, []) if recipe == recipe_of(version, stop_phrases) else ""
        if new != recipe:
            rows.update(recipe=new)


def rename_results(run, stop_phrases):
    settings = DEFAULTS | run.settings | {"stop_phrases": stop_phrases}
    for recipe in recipes_of(run.results):
        rows = run.results.filter(recipe=recipe)
        made = rows.values_list("provenance", flat=True)[0]
        if recipe == recipe_of(made.get("model_version"), settings):
            read = sorted(pair for pair in made["settings"].items() if pair[0] != "stop_phrases")
            rows.update(recipe=recipe_of(made["model_version"], read))


def rename_recipes(apps, schema_editor):
    analyses = apps.get_model("extraction", "StoredAnalysis").objects
    runs = apps.get_model("extraction", "Run").objects.defer("model")
    collections = apps.get_model("corpus", "Collection").objects
    for pk, lines in collections.values_list("pk", "stop_phrases"):
        stop_phrases = sorted({line.strip() for line in lines.splitlines()} - {""})
        rename_analyses(analyses.filter(document__collection=pk), stop_phrases)
        for run in runs.filter(collection=pk):
            rename_results(run, stop_phrases)
    # A run's job is now only the one that a person started it with.
    runs.filter(job__key="extraction").update(job=None)


def give_uses_their_run(apps, schema_editor):
    """Only default runs had them. The next start indexes every run, in case one was changing."""
    uses = apps.get_model("extraction", "PhraseUse").objects
    defaults = apps.get_model("extraction", "Run").objects.filter(is_default=True)
    for run, collection in defaults.values_list("pk", "collection"):
        uses.filter(collection=collection).update(run=run)
    uses.filter(run=None).delete()


class Migration(migrations.Migration):
    dependencies = [("extraction", "0003_results_follow_inputs")]

    operations = [migrations.RunPython(rename_recipes), migrations.RunPython(give_uses_their_run)]
