"""The noun phrases of a text, with all their occurrences, and the acronyms that it defines."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from extraction.text.hashes import Hashes, hash_keys, look_up
from extraction.text.languages import CONNECTORS
from extraction.text.tagger import WordClass
from extraction.text.tokens import Flags, Indexes, Shape, Span, Tokens, after, before
from extraction.text.words import Gap

# Below a half, because a phrase that the tagger doubts can still be ranked down, but one that it
# leaves out is lost.
LEAST_PROBABILITY = 0.2

LONGEST_PHRASE = 5

LONGEST_ACRONYM = 10


@dataclass(frozen=True)
class Roles:
    """What each token may be in a noun phrase."""

    usable: Flags
    connector: Flags
    modifier: Flags
    first: Flags
    last: Flags
    likely_modifier: Flags
    likely_noun: Flags


def find_roles(tokens: Tokens, probabilities: NDArray[np.float32], barred: Flags) -> Roles:
    noun = probabilities[WordClass.NOUN] + probabilities[WordClass.NAME]
    modifier = noun + probabilities[WordClass.ADJECTIVE] + probabilities[WordClass.PARTICIPLE]
    word = tokens.is_word & ~tokens.is_stop & ~barred
    # "C++", "5G" and "AI" are terms, whatever a tagger that never met them thinks.
    term = word & (tokens.shapes == Shape.MIXED) & (modifier < LEAST_PROBABILITY)
    noun, modifier = noun + term, modifier + term
    letter, version = _letters_and_versions(tokens)
    letter, version = letter & ~barred, version & ~barred & before(word)
    activity = word & _ends_phrase_in_ing(tokens) & before(word & (modifier > 0.5))
    may_modify = word & (modifier > LEAST_PROBABILITY)
    # "Partially observable" modifies as one word does.
    describes = probabilities[WordClass.ADJECTIVE] + probabilities[WordClass.PARTICIPLE] > 0.5
    may_modify |= word & (probabilities[WordClass.ADVERB] > 0.5) & after(describes & tokens.joined)
    return Roles(
        usable=word | letter | version,
        connector=tokens.among(CONNECTORS.get(tokens.language, ())) & ~barred,
        modifier=may_modify | activity | letter | version,
        first=may_modify | letter,
        last=word & (noun > LEAST_PROBABILITY) | activity | letter | version,
        likely_modifier=word & (modifier > 0.5),
        likely_noun=word & (noun > 0.5),
    )


def _ends_phrase_in_ing(tokens: Tokens) -> Flags:
    """As in "remote sensing," where no object follows to make a verb of it."""
    gerunds = (tokens.traits["gerund"] & ~tokens.traits["plural"]).take(tokens.ids)
    return gerunds & tokens.joined & ~after(tokens.joined & ~tokens.among({"and", "is", "of"}))


def _letters_and_versions(tokens: Tokens) -> tuple[Flags, Flags]:
    """The "D" of "vitamin D" and the "2.0" of "Web 2.0": no phrases, but parts of some."""
    in_prose = (tokens.gaps != Gap.SYMBOL) & (after(tokens.gaps) != Gap.SYMBOL)
    capital = tokens.traits["upper"].take(tokens.ids)
    letter = (tokens.shapes == Shape.LETTER) & capital & ~tokens.is_stop
    named = before((tokens.shapes != Shape.LOWER) & (tokens.gaps < Gap.SENTENCE))
    version = (tokens.shapes == Shape.NUMBER) & named & (tokens.gaps == Gap.SPACE)
    return letter & in_prose, version & in_prose & (tokens.ends - tokens.starts <= 6)


@dataclass(frozen=True)
class Candidates:
    """In order of first occurrence. Arrays have an entry for each candidate, up to `owners`.

    From there they have one for each occurrence: those of candidate `i` are `bounds[i]` up to
    `bounds[i + 1]`, in the order of the text.
    """

    tokens: Tokens
    hashes: Hashes
    bounds: Indexes
    owners: Indexes
    starts: Indexes
    stops: Indexes
    sound: Flags
    """The words are used as a noun phrase here, and not, say, as a subject and its verb."""
    opens: Flags
    """No modifier stands before the occurrence."""
    closes: Flags
    """No noun follows the occurrence."""

    def __len__(self) -> int:
        return len(self.hashes)

    @cached_property
    def counts(self) -> Indexes:
        return np.diff(self.bounds)

    @cached_property
    def firsts(self) -> Indexes:
        return self.starts[self.bounds[:-1]]

    @cached_property
    def lengths(self) -> Indexes:
        return self.stops[self.bounds[:-1]] - self.firsts

    @cached_property
    def whole(self) -> Flags:
        return self.sound & self.opens & self.closes

    @cached_property
    def whole_counts(self) -> Indexes:
        return self.count(self.whole)

    @cached_property
    def keys(self) -> list[str]:
        keys, stops = self.tokens.word_keys, self.firsts + self.lengths
        return [
            " ".join(keys[a:b]) for a, b in zip(self.firsts.tolist(), stops.tolist(), strict=True)
        ]

    @cached_property
    def parts(self) -> tuple[Indexes, Indexes]:
        """The candidate that each is without its last word, and without its first; or -1."""
        by_place = np.full((len(self.tokens) + 1, LONGEST_PHRASE + 1), -1, np.int32)
        by_place[self.starts, self.stops - self.starts] = self.owners
        firsts, rest = self.firsts, self.lengths - 1
        # A connector goes with the word that is taken away.
        is_stop = np.append(self.tokens.is_stop, False)
        head, tail = (rest - ((rest > 1) & is_stop[at]) for at in (firsts + rest - 1, firsts + 1))
        return by_place[firsts, head], by_place[firsts + self.lengths - tail, tail]

    def count(self, chosen: Flags) -> Indexes:
        """For each candidate, how many of its occurrences are chosen."""
        return np.bincount(self.owners.compress(chosen), minlength=len(self))

    def key(self, candidate: int) -> str:
        first = self.firsts[candidate]
        return self.tokens.key(first, first + self.lengths[candidate])

    def phrase(self, candidate: int) -> str:
        return self.phrases(np.array([candidate]))[0]

    def phrases(self, chosen: Indexes) -> list[str]:
        shown = self._shown[chosen]
        return list(
            map(self.tokens.spelling, self.starts[shown].tolist(), self.stops[shown].tolist())
        )

    def spans(self, candidate: int) -> tuple[Span, ...]:
        own = slice(self.bounds[candidate], self.bounds[candidate + 1])
        starts, ends = self.tokens.starts[self.starts[own]], self.tokens.ends[self.stops[own] - 1]
        return tuple(zip(starts.tolist(), ends.tolist(), strict=True))

    @cached_property
    def _shown(self) -> Indexes:
        """The occurrence whose spelling is shown: the first whole one that has fewest capitals.

        Titles, headings and the starts of sentences add capitals that are not the phrase's own.
        """
        shapes = self.tokens.shapes
        capitals = np.concatenate(
            ([0], np.cumsum(2 * (shapes != Shape.LOWER) + (shapes == Shape.UPPER)))
        )
        cost = 4 * (capitals[self.stops] - capitals[self.starts]) + ~self.whole + ~self.sound
        # One stray "bayesian" or "nasa" should not outweigh the usual spelling.
        plain = capitals[self.stops] == capitals[self.starts]
        rare = 5 * self.count(plain) < self.count(self.tokens.joined[self.starts])
        cost += 100 * (plain & rare[self.owners])
        total = len(cost)
        return np.minimum.reduceat(cost * total + np.arange(total), self.bounds[:-1]) % total


def _word_runs(tokens: Tokens, roles: Roles) -> tuple[Indexes, Indexes, Hashes, Flags]:
    """Each run of usable words with one connector at most: start, stop, hash and soundness."""
    word_hashes, shifts = (tokens.traits[name].take(tokens.ids) for name in ("hash", "shift"))
    runs_on = np.append(tokens.joined & (roles.usable | roles.connector), False)
    starts = np.flatnonzero(roles.usable)
    hashes, sound = word_hashes[starts], roles.first[starts]
    connectors = np.zeros(len(starts), np.intp)
    alone = tokens.is_word[starts]
    found = [(starts[alone], starts[alone] + 1, hashes[alone], (sound & roles.last[starts])[alone])]
    for length in range(1, LONGEST_PHRASE):
        going = np.flatnonzero(runs_on[starts + length])
        starts = starts[going]
        new = starts + length
        links = roles.connector[new]
        hashes = hashes[going] * shifts[new] + word_hashes[new]
        connectors = connectors[going] + links
        sound = sound[going] & np.where(links, roles.last[new - 1], roles.modifier[new])
        ends = ~links & (connectors <= 1)
        found.append((starts[ends], new[ends] + 1, hashes[ends], (sound & roles.last[new])[ends]))
    starts, stops, hashes, sound = map(np.concatenate, zip(*found, strict=True))
    return starts, stops, hashes, sound


def find_candidates(
    tokens: Tokens, roles: Roles, main_end: int, is_stopped: Callable[[Indexes, Indexes], Flags]
) -> Candidates:
    """The runs that are a noun phrase at least once before token `main_end`."""
    starts, stops, hashes, sound = _word_runs(tokens, roles)
    keep = ~is_stopped(starts, stops)
    starts, stops, hashes, sound = starts[keep], stops[keep], hashes[keep], sound[keep]
    distinct, groups = np.unique(hashes, return_inverse=True)
    places = starts * (LONGEST_PHRASE + 1) + stops - starts
    first_places = np.full(len(distinct), np.iinfo(np.intp).max)
    np.minimum.at(first_places, groups, places)
    chosen = np.flatnonzero(np.bincount(groups[sound & (starts < main_end)]))
    chosen = chosen[np.argsort(first_places[chosen])]
    numbers = np.full(len(distinct), -1)
    numbers[chosen] = np.arange(len(chosen))
    owners = numbers[groups]
    order = np.flatnonzero(owners >= 0)
    order = order[np.argsort(owners[order] * len(tokens) + starts[order])]
    owners, starts, stops = owners[order], starts[order], stops[order]
    return Candidates(
        tokens,
        hashes=distinct[chosen],
        bounds=np.searchsorted(owners, np.arange(len(chosen) + 1)),
        owners=owners,
        starts=starts,
        stops=stops,
        sound=sound[order],
        opens=~(tokens.joined & before(roles.likely_modifier))[starts],
        closes=~after(tokens.joined & roles.likely_noun)[stops - 1],
    )


def find_acronyms(candidates: Candidates) -> dict[int, int]:
    """From the candidate that is an acronym to the one that is its long form."""
    tokens = candidates.tokens
    pairs: dict[str, str] = {}
    for short, first, stop in _definitions(tokens):
        pairs.setdefault(tokens.key(short, short + 1), tokens.key(first, stop))
    if not pairs:
        return {}
    order = np.argsort(candidates.hashes)
    places = look_up(candidates.hashes[order], hash_keys([*pairs, *pairs.values()])[0])
    shorts, longs = np.append(order, -1)[places].reshape(2, -1).tolist()
    return {
        short: long
        for short, long in zip(shorts, longs, strict=True)
        if min(short, long) >= 0 and short != long
    }


def _definitions(tokens: Tokens) -> Iterator[tuple[int, int, int]]:
    short = (tokens.shapes == Shape.UPPER) | (tokens.shapes == Shape.MIXED)
    short &= tokens.ends - tokens.starts <= LONGEST_ACRONYM
    opened, follows = tokens.gaps == Gap.OPEN, after(tokens.gaps, Gap.CLOSE)
    for token in np.flatnonzero(short & opened & (follows > Gap.POSSESSIVE)).tolist():
        for first in range(token - 1, max(-1, token - 1 - LONGEST_PHRASE), -1):
            if _stands_for(tokens, token, first, token):
                yield token, first, token
                break
            if not tokens.joined[first]:
                break
    for token in np.flatnonzero(short & (follows == Gap.OPEN)).tolist():
        stop = token + 2
        while stop < min(len(tokens), token + 1 + LONGEST_PHRASE) and tokens.joined[stop]:
            stop += 1
        if stop > token + 2 and _stands_for(tokens, token, token + 1, stop):
            yield token, token + 1, stop


def _stands_for(tokens: Tokens, short: int, first: int, stop: int) -> bool:
    """The letters come in order in the words, the first one first, and most are initials."""
    acronym, opening = (tokens.spellings[tokens.ids[token]] for token in (short, first))
    letters = list(filter(str.isalnum, acronym.removesuffix("s").lower()))
    if tokens.is_stop[first] or len(letters) < 2 or not opening.lower().startswith(letters[0]):
        return False
    long = tokens.spelling(first, stop).lower()
    rest = iter(long)
    if not all(letter in rest for letter in letters) or len(long) < 2 * len(letters):
        return False
    initials = [word[0] for word in long.replace("-", " ").split()]
    return sum(map(letters.__contains__, initials)) >= min(len(letters), 4) - (len(letters) > 2)
