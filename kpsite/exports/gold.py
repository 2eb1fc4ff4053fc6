"""Gold, merged or for each annotator."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, StreamingHttpResponse

from annotation.copies import frozen_records
from annotation.engine.gold_item import GoldItem
from annotation.gold import Gold, gold_of
from annotation.models import ItemKind
from corpus.access import access_of, signed_in
from corpus.batches import in_batches
from corpus.errors import InputError
from corpus.models import Collection
from corpus.readers.record import Record
from corpus.views.downloads import download, jsonl_download, rows_download
from corpus.writers.json_lines import json_line
from corpus.writers.names import distinct_namer
from corpus.writers.zips import Member, zipped
from evaluation.metrics.stems import stems_of
from extraction.engine.document import Document
from groups.models import Kind
from kpsite.exports.batches import ROWS_A_QUERY
from kpsite.exports.bio import tagged_text

Sets = dict[str, list[GoldItem]]
"""Each annotator's items. Merged gold has one set, without a name."""


def readable_gold(request: HttpRequest, source: str) -> Gold:
    access = access_of(request)
    if source.startswith("campaign:") and not access.curate:
        raise PermissionDenied("Only curators see a campaign's gold before it is frozen.")
    return gold_of(access.collection, source, signed_in(request))


def annotators_sets(gold: Gold) -> Sets:
    sets = defaultdict(list)
    for item in gold.items:
        for name, own in item.by_annotator.items():
            sets[name].append(replace(item, keyphrases=own, by_annotator={}, stems=[]))
    if gold.items and not sets:
        raise InputError(f"“{gold.name}” does not say who chose what. Export it merged.")
    return dict(sorted(sets.items()))


def id_of(item: GoldItem) -> str:
    """As a file of predictions names it. A person goes by name."""
    is_person = item.peers and item.peers.kind == Kind.PERSON
    return item.label if is_person else item.external_id or str(item.member_id)


def with_texts(
    collection: Collection, items: Sequence[GoldItem]
) -> Iterator[tuple[GoldItem, Record | None]]:
    """The frozen text, or else the present one. Members among peers are exported without."""
    for some in in_batches(items, ROWS_A_QUERY):
        alone = [item for item in some if not item.peers]
        digests = {item.member_id: item.papers[0].digest for item in alone if item.papers}
        frozen = frozen_records(collection, digests.values())
        present = collection.documents.in_bulk([i.member_id for i in alone if i.papers is None])
        texts = {pk: document.as_record() for pk, document in present.items()}
        texts |= {pk: frozen[digest] for pk, digest in digests.items() if digest in frozen}
        yield from ((item, texts.get(item.member_id)) for item in some)


def as_rows(sets: Sets) -> Iterator[Sequence[object]]:
    yield "id", "title", "group", "annotator", "phrase", "variants"
    for annotator, items in sets.items():
        for item in items:
            names = id_of(item), item.label, item.peers.name if item.peers else "", annotator
            for phrase, *variants in item.keyphrases or [[""]]:
                yield *names, phrase, "; ".join(variants)


def stems_of_variants(item: GoldItem) -> list[list[str]]:
    """A file of documents can accept variants only as stemmed answers."""
    if item.peers or not any(variants[1:] for variants in item.keyphrases):
        return []
    return [list(dict.fromkeys(map(stems_of, variants))) for variants in item.keyphrases]


def as_objects(collection: Collection, sets: Sets) -> Iterator[dict[str, Any]]:
    """With its text, a document's line can be imported, and is gold for `kpsite evaluate`."""
    for annotator, items in sets.items():
        for item, record in with_texts(collection, items):
            line: dict[str, Any] = {"id": id_of(item), "title": item.label}
            if item.peers:
                line = {"group": item.peers.name, "member": line["id"], "label": item.label}
            elif record:
                names = "title", "abstract", "body", "language"
                line |= {name: getattr(record, name) for name in names} | {"split": item.split}
            chosen_by = {name: [v[0] for v in own] for name, own in item.by_annotator.items()}
            more = {
                "variants": [variants for variants in item.keyphrases if variants[1:]],
                "annotator": annotator,
                "keyphrases_by": chosen_by,
                "gold_stems": item.stems or stems_of_variants(item),
            }
            yield line | {"keyphrases": item.phrases} | {k: v for k, v in more.items() if v}


def key_files(collection: Collection, sets: Sets) -> Iterator[Member]:
    folder_for = distinct_namer()
    for annotator, items in sets.items():
        folder, name_for = f"{folder_for(annotator)}/" if annotator else "", distinct_namer()
        for item, record in with_texts(collection, items):
            stem = folder + name_for(id_of(item))
            if record:
                yield f"{stem}.txt", [record.text.strip(), "\n"]
            yield f"{stem}.key", [f"{phrase}\n" for phrase in item.phrases]


def bio_text(collection: Collection, items: Sequence[GoldItem]) -> Iterator[str]:
    for item, record in with_texts(collection, items):
        if record:
            spellings = [form for variants in item.keyphrases for form in variants]
            language = item.language or Document(record).language
            yield "".join(tagged_text(record.text, spellings, language))


def text_download(
    collection: Collection, name: str, sets: Sets, form: str
) -> StreamingHttpResponse:
    if form == "bio" and "" in sets:
        return download(name, "bio", "text/plain; charset=utf-8", bio_text(collection, sets[""]))
    name_for = distinct_namer()
    bio_files = (
        (f"{name_for(each)}.bio", bio_text(collection, items)) for each, items in sets.items()
    )
    members = bio_files if form == "bio" else key_files(collection, sets)
    return download(f"{name} {form}", "zip", "application/zip", zipped(members, huge=True))


def export_gold(
    request: HttpRequest, source: str, form: str, by_annotator: bool
) -> StreamingHttpResponse:
    gold = readable_gold(request, source)
    if gold.hidden and not gold.items:
        raise PermissionDenied("You annotate all of these items in a campaign that is still open.")
    sets = annotators_sets(gold) if by_annotator else {"": gold.items}
    collection = access_of(request).collection
    name = f"{collection} {gold.name}{' by annotator' * by_annotator}"
    if form in ("key", "bio"):
        if gold.kind != ItemKind.DOCUMENT:
            raise InputError("This gold is of members among peers. Export it as a table.")
        return text_download(collection, name, sets, form)
    if form == "jsonl":
        return jsonl_download(name, map(json_line, as_objects(collection, sets)))
    return rows_download(name, as_rows(sets), form)
