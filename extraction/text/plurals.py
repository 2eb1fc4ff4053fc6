"""The singular of an English word, by rule. Unlike a stemmer, it removes nothing but the plural."""

import re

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
    """`word` is in lower case."""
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
