"""Documents with their keywords, which are a run's phrases or gold."""

from collections.abc import Callable, Iterator, Sequence

from django.http import HttpRequest, StreamingHttpResponse

from common.batches import in_batches
from common.downloads import ROWS_A_QUERY, download, ids_of
from common.errors import InputError
from corpus.access import access_of
from corpus.models import Authorship, Document
from corpus.readers.record import Author, Record
from corpus.references import bibtex_entries, ris_entries, with_whole_family_name
from extraction.views.documents import visible_results
from groups.members import as_id
from kpsite.exports.gold import readable_gold
from kpsite.exports.keyphrases import chosen_run

Keywords = Callable[[Sequence[int]], dict[int, list[str]]]
WRITERS = {
    "bib": (bibtex_entries, "application/x-bibtex"),
    "ris": (ris_entries, "application/x-research-info-systems"),
}


def chosen_keywords(request: HttpRequest, choice: str) -> Keywords:
    """`choice` is a source of gold, "run:ID", or empty for the default run."""
    kind, _, number = choice.partition(":")
    if kind in ("", "run"):
        run = chosen_run(request, as_id(number) if kind else None)
        results = visible_results(request).filter(run=run)
        return lambda ids: {
            pk: [each["phrase"] for each in found]
            for pk, found in results.filter(document__in=ids).values_list("document", "keyphrases")
        }
    items = readable_gold(request, choice).items
    if any(item.peers for item in items):
        raise InputError("This gold is of members among peers, so it gives no keywords.")
    phrases = {item.document_id or 0: item.phrases for item in items}
    return lambda ids: phrases


def _sort_names(ids: Sequence[int]) -> dict[tuple[int, str], str]:
    """By document and spelling."""
    authorships = Authorship.objects.filter(document__in=ids)
    rows = authorships.values_list("document", "name", "person__sort_name")
    return {(document, name): sort_name for document, name, sort_name in rows}


def references(ids: list[int], keywords: Keywords) -> Iterator[Record]:
    names = "pk", "external_id", "title", "label", "abstract", "authors", "year", "doi"
    for some in in_batches(ids, ROWS_A_QUERY):
        phrases = keywords(some)
        sort_names = _sort_names(some)
        rows = Document.objects.filter(pk__in=some).order_by("pk").values_list(*names)
        for pk, external_id, title, label, abstract, authors, year, doi in rows:
            yield Record(
                id=external_id or str(pk),
                title=title or label,
                abstract=abstract,
                authors=[
                    Author(with_whole_family_name(name, sort_names.get((pk, name), "")))
                    for name in (author["name"] for author in authors)
                ],
                year=year,
                doi=doi,
                keyphrases=phrases.get(pk, []),
            )


def export_documents(request: HttpRequest, keywords: str, form: str) -> StreamingHttpResponse:
    collection, (write, content_type) = access_of(request).collection, WRITERS[form]
    records = references(ids_of(collection.documents.all()), chosen_keywords(request, keywords))
    return download(collection.name, form, f"{content_type}; charset=utf-8", write(records))
