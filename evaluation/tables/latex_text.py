"""Any text as ASCII that pdflatex prints with no package loaded."""

import re
import unicodedata

from anyascii import anyascii


def _commands(form: str, pairs: str) -> dict[str, str]:
    """`pairs` has each character directly before the name of its command."""
    return {pair[0]: form % pair[1:] for pair in pairs.split()}


# Under LaTeX's default font encoding, < > | and " would print as other characters.
_SPELT = (
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"[": "{[}", "]": "{]}", "*": "{*}", '"': r'\texttt{"}', "`": r"\`{}"}
    | {"–": "--{}", "—": "---{}", "“": "``", "”": "''", "‘": "{`}", "’": "{'}"}
    | dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True))
    | _commands(r"\text%s{}", r"\backslash ~asciitilde ^asciicircum <less >greater |bar")
    | _commands(r"\%s{}", "ßss æae ÆAE œoe ŒOE øo ØO łl ŁL ıi …dots")
    | _commands(r"{\fontencoding{T1}\selectfont\%s}", "đdj ĐDJ ðdh ÐDH þth ÞTH ŋng ŊNG")
    | _commands(
        r"$\%s$",
        "αalpha βbeta γgamma δdelta εvarepsilon ϵepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa "
        "λlambda μmu νnu ξxi πpi ρrho σsigma ςvarsigma τtau υupsilon φvarphi ϕphi χchi ψpsi ωomega "
        "ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi ΩOmega ∆Delta ℓell "
        "≤leq ≥geq ≠neq ≈approx ≡equiv ∼sim ∝propto ≪ll ≫gg ±pm ∓mp ×times ÷div ·cdot ⋅cdot ∘circ "
        "∞infty √surd ∑sum ∏prod ∫int ∂partial ∇nabla ∈in ∉notin ⊂subset ⊆subseteq ⊃supset ∪cup "
        "∩cap ∅emptyset ∀forall ∃exists ¬neg ∧wedge ∨vee ⊕oplus ⊗otimes ⊥perp •bullet ∗ast ★star "
        "†dagger ‡ddagger →rightarrow ←leftarrow ↔leftrightarrow ↑uparrow ↓downarrow ⇒Rightarrow",
    )
    | {"−": "$-$", "°": r"$^\circ$", "′": "$'$", "§": r"$\mathsection$", "£": r"$\mathsterling$"}
)
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0326\u0327\u0328",
        "`'^~=u.\"rHvdcck",
        strict=True,
    )
)
_ACCENTS_BELOW = "dck"
_RAISED_OR_LOWERED = {"<super>": "textsuperscript", "<sub>": "textsubscript"}
_LIGATURE = re.compile(r"(?<=-)(?=-)|(?<=')(?=')")


def printable(text: str) -> str:
    """The text with Latin letters for the scripts that pdflatex has no fonts for."""
    characters = unicodedata.normalize("NFC", " ".join(text.split()))
    spelt = "".join(c if _spelling(c) else anyascii(c) for c in characters)
    return " ".join(filter(str.isprintable, spelt.split()))


def escape(text: str) -> str:
    pieces = _LIGATURE.split(printable(text))
    return "{}".join("".join(_spelling(character) or "" for character in each) for each in pieces)


def _spelling(character: str) -> str | None:
    if character in _SPELT:
        return _SPELT[character]
    if character.isascii():
        return character if character.isprintable() else None
    base, *marks = list(unicodedata.normalize("NFKD", character))
    if marks and not all(map(unicodedata.combining, marks)):
        return None
    if base == character or not (spelling := _spelling(base)):
        return None
    if command := _RAISED_OR_LOWERED.get(unicodedata.decomposition(character).partition(" ")[0]):
        return f"\\{command}{{{spelling}}}"
    return _accented(base, marks) if base.isascii() and base.isalpha() else spelling


def _accented(letter: str, marks: list[str]) -> str:
    """TeX cannot put one accent on another, so a letter keeps one above and one below."""
    accents = [_ACCENTS[mark] for mark in marks if mark in _ACCENTS]
    above = [accent for accent in accents if accent not in _ACCENTS_BELOW][:1]
    below = [accent for accent in accents if accent in _ACCENTS_BELOW][:1]
    spelling = f"\\{letter}" if above and letter in "ij" else letter
    for accent in (*above, *below):
        spelling = f"\\{accent}{{{spelling}}}"
    return f"{{\\fontencoding{{T1}}\\selectfont{spelling}}}" if "k" in below else spelling
