"""A stop phrase changes nothing in a text that does not hold it, so only the others are redone."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain

from django.db import transaction
from django.db.models import F

from common.batches import in_batches
from corpus.jobs.steps import step
from corpus.models import Collection, Document, Job
from corpus.pipeline import STOP_PHRASES, logged_changes
from extraction.models import Result, StoredAnalysis
from extraction.ranker.analysis import Analysis
from extraction.recipes import analysis_recipe
from extraction.text.keys import phrase_key
from extraction.text.languages import LANGUAGES

DOCUMENTS_AT_ONCE = 200


class SoughtPhrases:
    def __init__(self, phrases: Iterable[str]) -> None:
        self.phrases = set(phrases)
        self._keys: dict[str, dict[str, list[str]]] = {}

    def may_be_in(self, analysis: Analysis) -> bool:
        """Whatever punctuation lies between their words, since a phrase may have its own."""
        if not self.phrases or analysis.language not in LANGUAGES:
            return False
        text, keys = analysis.key_text.replace("| ", ""), self._by_first_word(analysis.language)
        return any(key in text for word in keys.keys() & text.split() for key in keys[word])

    def _by_first_word(self, language: str) -> dict[str, list[str]]:
        if language not in self._keys:
            self._keys[language] = defaultdict(list)
            for key in filter(str.strip, (phrase_key(each, language) for each in self.phrases)):
                self._keys[language][key.split()[0]].append(f" {key} ")
        return self._keys[language]


def unapplied_stop_phrases(collection: Collection) -> SoughtPhrases:
    """Those that were added or removed, and that stored output may not yet follow."""
    changes = collection.input_changes.filter(name=STOP_PHRASES)
    return SoughtPhrases(chain.from_iterable(changes.values_list("items", flat=True)))


@step("stop_phrases.apply", slow=True)
def apply_stop_phrases(job: Job, _: list[None]) -> None:
    with logged_changes(job.collection, STOP_PHRASES) as changes:
        sought = SoughtPhrases(chain.from_iterable(changes))
        ids = list(job.collection.documents.order_by("pk").values_list("pk", flat=True))
        for some in in_batches(ids, DOCUMENTS_AT_ONCE):
            _outdate_holders(some, sought)


def _outdate_holders(document_ids: list[int], sought: SoughtPhrases) -> None:
    analyses = StoredAnalysis.objects.filter(pk__in=document_ids)
    current = analyses.filter(digest=F("document__digest"), recipe=analysis_recipe())
    rows = current.values_list("pk", "data")
    free = {pk for pk, data in rows if not sought.may_be_in(Analysis.from_bytes(data))}
    holders = [pk for pk in document_ids if pk not in free]
    with transaction.atomic():
        # This waits for whoever is storing what they made with the earlier stop phrases.
        locked = Document.objects.select_for_update(no_key=True).filter(pk__in=document_ids)
        list(locked.order_by("pk").values_list("pk"))
        analyses.filter(pk__in=holders).update(recipe="")
        Result.objects.filter(document__in=holders).update(recipe="")
        # A run that was given another language reads other words in the text.
        results = Result.objects.filter(document__in=free)
        results.exclude(language=F("document__analysis__language")).update(recipe="")
