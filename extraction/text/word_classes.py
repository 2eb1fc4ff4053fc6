"""Word classes, as far as noun phrases need them, and rules for the languages without a tagger."""

import re
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from extraction.text.tokens import Flags, Tokens, after, before
from extraction.text.vocabulary import Shape


class WordClass(IntEnum):
    NOUN = 0
    NAME = 1
    ADJECTIVE = 2
    PARTICIPLE = 3
    """A verb form that modifies a noun: "distributed systems", "charging stations"."""
    VERB = 4
    ADVERB = 5
    NUMBER = 6
    FUNCTION = 7


CLASSES = len(WordClass)


@dataclass(frozen=True)
class Rules:
    """Patterns for whole words in lower case."""

    verb: str
    """Forms that are verbs unless a word of `before_noun` leads them."""
    adverb: str
    before_verb: str
    before_noun: str


_RULES = {
    "fr": Rules(
        verb=r".{2,}(?:aient|èrent|[ei]ront|[ei]rai[ts]?|issent|isent|[^is]ons|[^a]isons|ez)"
        r"|.+-(?:t-)?(?:ils?|elles?|on|nous|vous)"
        r"|.{3,}(?:[^i]er|ifier|[^o]ir|[^f]ait|[^ilmnrdg]ent(?<!cent)(?<!uent))",
        adverb=r".+(?:[ae]m|ive|elle|ique|ale|euse|aire|ière|te|é|ble|ide|che)ment"
        r"(?<!traitement)(?<!partement)(?<!portement)(?<!lément)(?<!crutement)",
        before_verb="je|il|ils|elle|elles|on|nous|vous|qui|se|s|ne|n|a|ont|avons|avait|été|y|"
        "sont|est|être|peut|peuvent|doit|doivent|sera|seront|était|pas",
        before_noun="le|la|les|l|un|une|des|du|au|aux|ce|cet|cette|ces|son|sa|ses|leur|leurs|notre",
    ),
    "es": Rules(
        verb=r".{2,}(?:[aei]mos|aron|ieron|aban?|[aei]rán?|[aei]rían|[aei]rse|iendo|ando|izan?|ó)"
        r"|.{3,}(?:[^l]ar|er|ir|an|[^gm]en)",
        adverb=r".{3,}mente",
        before_verb="se|no|ha|han|hemos|había|fue|fueron|que|puede|pueden|debe|deben|nos|le|les",
        before_noun="el|la|los|las|un|una|unos|unas|del|al|este|esta|su|sus",
    ),
    "pt": Rules(
        verb=r".{2,}(?:[aei]mos|[aei]ram|avam?|[aei]rá|[aei]riam|[aei]ndo|izam?|ou|am|-se)"
        r"|.{3,}(?:[^l]ar|er|ir|[^g]em)",
        adverb=r".{3,}mente",
        before_verb="se|não|foi|foram|que|pode|podem|deve|devem|ele|ela|eles|elas|vai|ser",
        before_noun="o|os|as|um|uma|do|da|dos|das|no|na|nos|nas|ao|este|esta|seu|sua",
    ),
    "it": Rules(
        verb=r".{2,}(?:iamo|[ai]rono|avano?|[ei]rà|[ei]ranno|[ei]rebbe|[aei]rsi|[ae]ndo|izzano?|ò"
        r"|iscono|isce)"
        r"|.{3,}(?:[^lw]are|[^i]ere|ire|ono)",
        adverb=r".{3,}mente",
        before_verb="si|non|ha|hanno|abbiamo|che|può|possono|deve|devono|viene|vengono|stato|ci",
        before_noun="il|lo|la|i|gli|le|l|un|una|uno|del|della|dei|delle|nel|nella|al|alla|questo",
    ),
    "nl": Rules(
        verb=r".{2,}(?:eert|eerde?n|dt)|(?:ver|be|ont|her).{2,}[mnkglpr]t(?<!ent)"
        r"|.{3,}eren|.{2,}[mkglp]t|ge.{2,}[dt]",
        adverb=r".{2,}(?:lijks|waarts|gewijs)",
        before_verb="ik|hij|wij|we|ze|je|men|te",
        before_noun="de|het|een|deze|dit|zijn|haar|hun|onze|elke",
    ),
}


def _matching(tokens: Tokens, pattern: str) -> Flags:
    return np.array([bool(m) for m in map(re.compile(pattern).fullmatch, tokens.folded)], bool)[
        tokens.ids
    ]


def classes_by_rule(tokens: Tokens) -> NDArray[np.uint8]:
    """Coarse: outside German, an adjective counts as a noun."""
    classes = np.full(len(tokens), WordClass.NOUN, np.uint8)
    lower = (tokens.shapes == Shape.LOWER) & ~tokens.is_stop
    if tokens.language == "de":
        # Nouns have capitals, and an adjective has an ending and stands before one.
        before_noun = after((tokens.shapes != Shape.LOWER) & tokens.joined & ~tokens.is_stop)
        classes[lower] = WordClass.VERB
        classes[lower & before_noun & _matching(tokens, r".+e[mnrs]?")] = WordClass.ADJECTIVE
    else:
        classes[~lower & tokens.joined] = WordClass.NAME
    if rules := _RULES.get(tokens.language):
        free = lower & ~(tokens.joined & before(_matching(tokens, rules.before_noun)))
        led = tokens.joined & before(_matching(tokens, rules.before_verb))
        classes[free & (led | _matching(tokens, rules.verb))] = WordClass.VERB
        classes[free & _matching(tokens, rules.adverb)] = WordClass.ADVERB
    classes[tokens.shapes == Shape.NUMBER] = WordClass.NUMBER
    classes[tokens.is_stop] = WordClass.FUNCTION
    return classes
