"""Each language's way to bring the inflected forms of a word together.

Snowball's stemmers for English and the Romance languages also strip derivation, which makes one
word of "university" and "universe". Those languages get rules for number (and gender) alone.

The literature takes a looser view of a phrase, by which gold is matched: `porter_stems`.
"""

import re
import threading
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache

import Stemmer

from extraction.text.languages import word_set

_IRREGULAR = dict(
    pair.split(":")
    for pair in word_set("""
    children:child men:man women:woman feet:foot teeth:tooth geese:goose mice:mouse lice:louse
    oxen:ox indices:index vertices:vertex matrices:matrix appendices:appendix vortices:vortex
    simplices:simplex cortices:cortex helices:helix codices:codex criteria:criterion
    phenomena:phenomenon automata:automaton polyhedra:polyhedron tetrahedra:tetrahedron
    ganglia:ganglion mitochondria:mitochondrion taxa:taxon corpora:corpus genera:genus
    schemata:schema lemmata:lemma bacteria:bacterium curricula:curriculum spectra:spectrum
    strata:stratum maxima:maximum minima:minimum optima:optimum extrema:extremum
    equilibria:equilibrium symposia:symposium consortia:consortium millennia:millennium
    nuclei:nucleus stimuli:stimulus radii:radius fungi:fungus loci:locus foci:focus tori:torus
    cacti:cactus calculi:calculus moduli:modulus syllabi:syllabus alumni:alumnus
    thesauri:thesaurus formulae:formula antennae:antenna larvae:larva algae:alga
    vertebrae:vertebra nebulae:nebula supernovae:supernova axes:axis crises:crisis oases:oasis
    leaves:leaf lives:life wives:wife knives:knife halves:half calves:calf wolves:wolf
    shelves:shelf selves:self thieves:thief loaves:loaf scarves:scarf hooves:hoof dwarves:dwarf
    sheaves:sheaf midwives:midwife quizzes:quiz busses:bus gasses:gas ads:ad ids:id pcs:pc tvs:tv
    ais:ai uis:ui vms:vm ics:ic evs:ev ips:ip
    """)
)
# These end in "s" but are singular, or mean something else without it.
_UNCHANGED = word_set("""
    news series species means lens gas bias alias atlas canvas pancreas chaos cosmos ethos
    asbestos diabetes herpes rabies measles mumps aids sars mers https cmos mems dbms rdbms
    kerberos ios macos saas paas iaas kubernetes postgres redis devops bayes stokes texas paris
    wales christmas physics mathematics economics politics ethics linguistics mechanics optics
    statistics dynamics electronics genetics robotics graphics semantics logistics analytics
    acoustics aesthetics athletics forensics pragmatics civics goods this his has was does yes
    its always perhaps towards whereas besides
    iris tennis pelvis cannabis debris metropolis trellis chassis epidermis
    bus plus thus pus
""")
_PLURAL_IN_US = word_set("menus gurus emus haikus bureaus plateaus tableaus alus")
_KEEPS_E = word_set("""
    movies cookies calories zombies selfies rookies brownies prairies smoothies ties lies pies dies
    caches niches aches headaches avalanches tranches cliches psyches quiches moustaches
    shoes toes foes canoes oboes aloes floes woes throes
    uses abuses causes clauses pauses fuses excuses misuses reuses muses refuses diffuses accuses
    posses crevasses impasses
""")
_DROPS_ES = re.compile(
    r"(?:ss|sh|ch|x|zz|tz|o|[^aeo]us|cleus|^(?:bias|alias|atlas|canvas|gas|lens|iris))es$"
)
_GREEK = re.compile(r"(?:ly|the|gno|neuro|psycho|thrombo|steno|symbio|empha|synop|metasta)ses$")
# "Virus" and "analysis" are singular, but "GPUs" and "APIs" are not.
_SINGULAR_IN_S = re.compile(r"(?:ss|[aeiouy].*us|sis|xis|itis)$")


def singular(word: str) -> str:
    """Of an English word in lower case. Unlike a stemmer, it removes nothing but the plural."""
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if not word.endswith("s") or len(word) < 4 or word in _UNCHANGED:
        return word
    if word in _KEEPS_E or word in _PLURAL_IN_US:
        return word[:-1]
    if word.endswith("es"):
        if word.endswith("ies"):
            return f"{word[:-3]}y"
        if _GREEK.search(word):
            return f"{word[:-2]}is"
        return word[:-2] if _DROPS_ES.search(word) else word[:-1]
    return word if _SINGULAR_IN_S.search(word) else word[:-1]


Stem = Callable[[str], str]
SHORTEST_INFLECTED = 4


def _by_endings(*rules: tuple[str, str]) -> Stem:
    """Applies the first rule whose ending fits."""
    compiled = [(re.compile(f"(?:{ending})$"), replacement) for ending, replacement in rules]

    def stem(word: str) -> str:
        for ending, replacement in compiled if len(word) >= SHORTEST_INFLECTED else ():
            stemmed, found = ending.subn(replacement, word)
            if found:
                return stemmed
        return word

    return stem


class _Snowball(threading.local):
    """A Stemmer may not be shared between threads."""

    def __init__(self, algorithm: str) -> None:
        self.stem: Stem = Stemmer.Stemmer(algorithm, 0).stemWord


@cache
def snowball(algorithm: str) -> Stem:
    own = _Snowball(algorithm)
    return lambda word: own.stem(word)


_STEMMERS: dict[str, Stem] = {
    "en": singular,
    "fr": _by_endings(("(?<=eau)x", ""), ("(?<=..)aux", "al"), ("(?<=[eo]u)x|s", "")),
    "es": _by_endings(("ces?", "z"), ("ión|iones", "ion"), ("(?<=[dlnrjy])es?|s", "")),
    "pt": _by_endings(
        ("ões|ães", "ão"),
        ("(?<=..)ais", "al"),
        ("éis|(?<=v)eis", "el"),
        ("óis", "ol"),
        ("ns", "m"),
        ("(?<=[rz])es?|s", ""),
    ),
    "it": _by_endings(("(?<=[cg])h[ei]|i?[aeio]", "")),
    "de": snowball("german"),
    "nl": snowball("dutch_porter"),
}


_SNOWBALL = {"en": "english", "fr": "french", "es": "spanish", "pt": "portuguese", "it": "italian"}


def root(key: str, language: str) -> str:
    """Looser than a key: the same for "cluster" and "clustering"."""
    return snowball(_SNOWBALL[language])(key) if language in _SNOWBALL else key


def stemmer(language: str) -> Stem:
    """Takes a folded word. The words of an unsupported language are left as they are."""
    return _STEMMERS.get(language, str)


_LETTERS_AND_DIGITS = re.compile(r"[^\W_]+")
porter_stem = lru_cache(maxsize=2**16)(snowball("porter"))


def fold_loosely(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()


def loose_words(folded: str) -> list[str]:
    """A lone "s" is what an apostrophe leaves of a possessive."""
    return [word for word in _LETTERS_AND_DIGITS.findall(folded) if word != "s"]


@lru_cache(maxsize=2**16)
def porter_stems(phrase: str) -> str:
    return " ".join(map(porter_stem, loose_words(fold_loosely(phrase))))
