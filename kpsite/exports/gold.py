"""Gold, merged or for each annotator."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, StreamingHttpResponse

from annotation.gold import Gold, frozen_records, gold_of
from annotation.labels.gold import GoldItem
from annotation.models import ItemKind
from common.batches import in_batches
from common.downloads import ROWS_A_QUERY, download, jsonl_download, rows_download
from common.errors import InputError
from common.json_text import json_line
from common.zips import ZippedFile, distinct_namer, zipped
from corpus.access import access_of, signed_in
from corpus.models import Collection
from corpus.readers.record import Record
from extraction.text.document import ParsedDocument
from extraction.text.matching import Matcher
from extraction.text.stemmers import porter_stems
from extraction.text.words import Gap
from groups.models import Kind

Sets = dict[str, list[GoldItem]]
"""Each annotator's items. Merged gold has one set, without a name."""

MARK = re.compile(r"['’]s\b|\w+|\S")


def readable_gold(request: HttpRequest, source: str) -> Gold:
    access = access_of(request)
    if source.startswith("campaign:") and not access.curate:
        raise PermissionDenied("Only curators see a campaign's gold before it is frozen.")
    return gold_of(access.collection, source, signed_in(request))


def _annotators_sets(gold: Gold) -> Sets:
    sets = defaultdict(list)
    for item in gold.items:
        for name, own in item.by_annotator.items():
            sets[name].append(replace(item, keyphrases=own, by_annotator={}, stems=[]))
    if gold.items and not sets:
        raise InputError(f"“{gold.name}” does not say who chose what. Export it merged.")
    return dict(sorted(sets.items()))


def _id_of(item: GoldItem) -> str:
    """As a file of predictions names it. A person goes by name."""
    is_person = item.peers and item.peers.kind == Kind.PERSON
    return item.label if is_person else item.external_id or str(item.member_id)


def _with_texts(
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


def _as_rows(sets: Sets) -> Iterator[Sequence[object]]:
    yield "id", "title", "group", "annotator", "phrase", "variants"
    for annotator, items in sets.items():
        for item in items:
            names = _id_of(item), item.label, item.peers.name if item.peers else "", annotator
            for phrase, *variants in item.keyphrases or [[""]]:
                yield *names, phrase, "; ".join(variants)


def _stems_of_variants(item: GoldItem) -> list[list[str]]:
    """A file of documents can accept variants only as stemmed answers."""
    if item.peers or not any(variants[1:] for variants in item.keyphrases):
        return []
    return [list(dict.fromkeys(map(porter_stems, variants))) for variants in item.keyphrases]


def _as_objects(collection: Collection, sets: Sets) -> Iterator[dict[str, Any]]:
    """With its text, a document's line can be imported, and is gold for `kpsite evaluate`."""
    for annotator, items in sets.items():
        for item, record in _with_texts(collection, items):
            line: dict[str, Any] = {"id": _id_of(item), "title": item.label}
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
                "gold_stems": item.stems or _stems_of_variants(item),
            }
            yield line | {"keyphrases": item.phrases} | {k: v for k, v in more.items() if v}


def _key_files(collection: Collection, sets: Sets) -> Iterator[ZippedFile]:
    folder_for = distinct_namer()
    for annotator, items in sets.items():
        folder, name_for = f"{folder_for(annotator)}/" if annotator else "", distinct_namer()
        for item, record in _with_texts(collection, items):
            stem = folder + name_for(_id_of(item))
            if record:
                yield f"{stem}.txt", [record.text.strip(), "\n"]
            yield f"{stem}.key", [f"{phrase}\n" for phrase in item.phrases]


def _bio_text(collection: Collection, items: Sequence[GoldItem]) -> Iterator[str]:
    for item, record in _with_texts(collection, items):
        if record:
            spellings = [form for variants in item.keyphrases for form in variants]
            language = item.language or ParsedDocument(record).language
            yield "".join(tagged_text(record.text, spellings, language))


def _text_download(
    collection: Collection, name: str, sets: Sets, form: str
) -> StreamingHttpResponse:
    if form == "bio" and "" in sets:
        return download(name, "bio", "text/plain; charset=utf-8", _bio_text(collection, sets[""]))
    name_for = distinct_namer()
    bio_files = (
        (f"{name_for(each)}.bio", _bio_text(collection, items)) for each, items in sets.items()
    )
    files = bio_files if form == "bio" else _key_files(collection, sets)
    return download(f"{name} {form}", "zip", "application/zip", zipped(files))


def export_gold(
    request: HttpRequest, source: str, form: str, by_annotator: bool
) -> StreamingHttpResponse:
    gold = readable_gold(request, source)
    if gold.hidden and not gold.items:
        raise PermissionDenied("You annotate all of these items in a campaign that is still open.")
    sets = _annotators_sets(gold) if by_annotator else {"": gold.items}
    collection = access_of(request).collection
    name = f"{collection} {gold.name}{' by annotator' * by_annotator}"
    if form in ("key", "bio"):
        if gold.kind != ItemKind.DOCUMENT:
            raise InputError("This gold is of members among peers. Export it as a table.")
        return _text_download(collection, name, sets, form)
    if form == "jsonl":
        return jsonl_download(name, map(json_line, _as_objects(collection, sets)))
    return rows_download(name, _as_rows(sets), form)


def _word_tags(matcher: Matcher, phrases: Iterable[str]) -> list[str]:
    """Tags cannot nest, so of two occurrences that overlap the longer wins."""
    tags = ["O"] * len(matcher.tokens)
    ranges = {found for phrase in phrases for found in matcher.ranges(phrase)}
    for first, stop in sorted(ranges, key=lambda found: (found[0] - found[1], found[0])):
        if set(tags[first:stop]) == {"O"}:
            tags[first:stop] = ["B", *"I" * (stop - first - 1)]
    return tags


def _lines(text: str, tag: str) -> str:
    return "".join(f"{mark}\t{tag}\n" for mark in MARK.findall(text))


def tagged_text(text: str, phrases: Iterable[str], language: str) -> Iterator[str]:
    """A token a line, punctuation included, and an empty line after each sentence."""
    matcher, end = Matcher(text, language), 0
    tokens = matcher.tokens
    opens_sentence = (tokens.gaps >= Gap.SENTENCE).tolist()
    yield "-DOCSTART-\tO\n\n"
    for place, tag in enumerate(_word_tags(matcher, phrases)):
        start, stop = tokens.span(place, place + 1)
        gap, end = text[end:start], stop
        if place and tag != "I" and opens_sentence[place]:
            # An opening quote or bracket, which touches this word, starts the new sentence.
            closing, _, gap = re.sub(r"\s", " ", gap).rpartition(" ")
            yield _lines(closing, "O") + "\n"
        yield _lines(gap, "I" if tag == "I" else "O")
        yield f"{''.join(tokens.spelling(place, place + 1).split())}\t{tag}\n"
    if tokens or text.strip():
        yield _lines(text[end:], "O") + "\n"
