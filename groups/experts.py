"""Expert search on the site. For the public, bodies are neither matched nor quoted.

Phrases that people have put on their profiles find them, and those that they hid do not. Every
search has an address, however long its text. A search takes real work, so an anonymous reader
gets only so many a minute.
"""

import time
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple
from urllib.parse import quote_plus

from axes.helpers import get_client_ip_address
from django.core.exceptions import ValidationError
from django.db.models import F, Q
from django.http import HttpRequest
from django.utils.crypto import salted_hmac

from common.errors import InputError
from corpus.identity.register import Conflicts
from corpus.models import Person
from corpus.people.lookup import StoredPeople
from extraction.text.keys import phrase_key
from groups.corrections import Corrections, corrections_of, reworded
from groups.evidence import Quote, Text, texts_of
from groups.expert_index import encoder_version, load_encoder, load_index
from groups.members import Scope
from groups.models import Correction, Group, PastedText, SearchCount
from groups.search.index import PaperIndex, QueryFit
from groups.search.people import ExpertRanking, Reasons, rank_people, reasons_for
from groups.search.query import ExpertQuery, terms_in

# Each set of hidden phrases takes a search of its own. In a long call, most weigh next to nothing.
FAINTEST_HIDDEN = 0.03
# Web servers commonly refuse a request line of more than 4,094 bytes.
LONGEST_IN_ADDRESS = 2500
TEXTS_KEPT = 1000
SEARCHES_A_MINUTE = 30


class FoundPaper(NamedTuple):
    id: int
    title: str
    year: int | None
    phrases: list[str]
    quote: Quote | None


class Expert(NamedTuple):
    person: Person
    score: float
    phrases: list[str]
    papers: list[FoundPaper]


@dataclass(frozen=True)
class Experts:
    """The people found, best first. Reasons are worked out only for the slice that is taken."""

    scope: Scope
    index: PaperIndex
    fit: QueryFit
    own_fits: dict[int, QueryFit]
    """For those who hid a phrase that the text uses: the fit with the rest of it."""
    ranking: ExpertRanking
    stated: dict[int, list[str]]
    conflicts: Conflicts
    left_out: int
    """How many would have been found but for the conflicts."""
    encoder: str
    """The encoder's version, or "" for a search on phrases alone."""

    def __len__(self) -> int:
        return len(self.ranking)

    def __getitem__(self, rows: slice) -> list[Expert]:
        found = list(reasons_for(self.ranking[rows], self.fit, self.index, self.own_fits))
        people = self.scope.members().in_bulk([each.person for each in found])
        texts = texts_of(self.scope, {paper.id for each in found for paper in each.papers})
        corrections = corrections_of(people)
        return [
            self._expert(people[each.person], each, texts, corrections.get(each.person))
            for each in found
            if each.person in people
        ]

    def _expert(
        self, person: Person, reasons: Reasons, texts: dict[int, Text], own: Corrections | None
    ) -> Expert:
        def shown(phrases: list[str]) -> list[str]:
            return [phrase for phrase in phrases if not own or own.wording(phrase)]

        papers: list[FoundPaper] = []
        for match in reasons.papers:
            text, phrases = texts.get(match.id), shown(match.phrases)
            # A paper with neither title nor abstract is labelled by the opening of its body.
            if text and (text.title or text.abstract or not self.scope.public):
                quote = None if papers else _quote(text, phrases)
                papers.append(FoundPaper(text.pk, text.label, text.year, phrases, quote))
        stated = self.stated.get(person.pk, [])
        keys = set(map(phrase_key, stated))
        phrases = [p for p in reworded(reasons.phrases, own) if phrase_key(p) not in keys]
        return Expert(person, reasons.score, list(dict.fromkeys(stated + phrases)), papers)


def _quote(text: Text, phrases: list[str]) -> Quote | None:
    """The title is shown anyway, and a body is slow to search."""
    for phrase in phrases:
        if spans := text.in_abstract.spans(phrase):
            return Quote.of(text.abstract, spans[0])
    if phrases and not text.in_title.spans(phrases[0]):
        return next(iter(text.quotes(phrases[0], None)), None)
    return None


def find_experts(scope: Scope, text: str, without: str = "", group: Group | None = None) -> Experts:
    """`without` names people, who are left out with their co-authors."""
    query, (index, authors) = ExpertQuery(text), load_index(scope.collection)
    conflicts = StoredPeople(scope.collection).conflicts([without], scope.public)
    version = encoder_version()
    version = version if version and index.is_encoded_by(version) else ""
    encoder = load_encoder(version) if version else None
    fit, stated = index.fit(query, encoder, scope.public), _stated_phrases(scope, query)
    ranking = rank_people(fit, authors, stated).matching()
    own_fits: dict[int, QueryFit] = {}
    for phrases, ids in _hidden_phrases(scope, fit).items():
        found, ranking = ranking.among(ids).ids, ranking.without(ids)
        if len(found) and (rest := query.without(phrases)):
            own = index.fit_of_part(fit, rest, encoder)
            own_fits |= dict.fromkeys(ids, own)
            ranking = ranking.merged_with(rank_people(own, authors, stated).matching().among(found))
    if scope.public:
        withheld = scope.collection.people.filter(withheld=True)
        ranking = ranking.without(list(withheld.values_list("pk", flat=True)))
    if group:
        ranking = ranking.among(list(scope.ids(group)))
    kept = ranking.without(conflicts.ids)
    left_out = len(ranking) - len(kept)
    return Experts(scope, index, fit, own_fits, kept, stated, conflicts, left_out, version)


def _stated_phrases(scope: Scope, query: ExpertQuery) -> dict[int, list[str]]:
    """By person, the pinned, added and reworded phrases that the query uses."""
    own = Correction.objects.filter(person__collection=scope.collection, hidden=False)
    rows = own.filter(Q(pinned=True) | ~Q(wording="")).values_list("person", "phrase", "wording")
    used = [
        (pk, phrase, new or phrase) for pk, phrase, new in rows if query.share_of(new or phrase)
    ]
    corrections, stated = corrections_of({pk for pk, _, _ in used}), defaultdict(list)
    for pk, phrase, shown in used:
        if pk in corrections and corrections[pk].wording(phrase) == shown:
            stated[pk].append(shown)
    return dict(stated)


def _hidden_phrases(scope: Scope, fit: QueryFit) -> dict[tuple[str, ...], list[int]]:
    """The hidden phrases that the query uses, and the people who hid just these."""
    query = fit.query

    @cache
    def tells(phrase: str) -> bool:
        if not (share := query.share_of(phrase)):
            return False
        places = [query.places[term] for term in terms_in(phrase) if term in query.places]
        return max(share, fit.weights[places].sum() / (fit.weights.sum() or 1)) >= FAINTEST_HIDDEN

    rows = Correction.objects.filter(person__collection=scope.collection, hidden=True)
    hiders = {pk for pk, phrase in rows.values_list("person", "phrase") if tells(phrase)}
    people = defaultdict(list)
    for pk, own in corrections_of(hiders).items():
        if phrases := tuple(sorted(filter(tells, own.hidden))):
            people[phrases].append(pk)
    return dict(people)


def fits_address(text: str) -> bool:
    return len(quote_plus(text)) <= LONGEST_IN_ADDRESS


def keep_text(scope: Scope, text: str) -> str:
    """The text's token. The public's texts cannot crowd out the team's."""
    texts = PastedText.objects.filter(collection=scope.collection, by_public=scope.public)
    if oldest_kept := texts.order_by("-pk").values_list("pk", flat=True)[TEXTS_KEPT - 1 :].first():
        texts.filter(pk__lte=oldest_kept).delete()
    return texts.create(collection=scope.collection, by_public=scope.public, text=text).token.hex


def text_of(request: HttpRequest, scope: Scope) -> str:
    """The team's text may be a confidential proposal, so its address works only for the team."""
    if "text" not in request.GET:
        return request.GET.get("q", "").strip()
    texts = PastedText.objects.filter(collection=scope.collection)
    try:
        return (
            (texts.filter(by_public=True) if scope.public else texts)
            .get(token=request.GET["text"])
            .text
        )
    except (PastedText.DoesNotExist, ValidationError):
        raise InputError("The text of that search is not kept here. Paste it again.") from None


def this_minute() -> int:
    return int(time.time()) // 60


def may_search(request: HttpRequest) -> bool:
    """Counted in the database, so that all web processes share the count."""
    minute = this_minute()
    address = get_client_ip_address(request) or ""
    reader = salted_hmac("expert search", f"{minute} {address}", algorithm="sha256").hexdigest()
    count, is_first = SearchCount.objects.get_or_create(minute=minute, reader=reader)
    if is_first:
        SearchCount.objects.filter(minute__lt=minute - 1).delete()
    within = SearchCount.objects.filter(pk=count.pk, searches__lt=SEARCHES_A_MINUTE)
    return count.searches < SEARCHES_A_MINUTE and bool(within.update(searches=F("searches") + 1))
