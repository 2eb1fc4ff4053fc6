"""From the characters that PDFium reports to the text that a reader sees."""

import re
import unicodedata

import pypdfium2 as pdfium
import pypdfium2.raw as raw

MARK = "\u2063"
"""Stands for a raised footnote mark, which parts two names even where no comma does."""
GAP = "\u2003"
"""Stands for a wide space or a symbol with no character, either of which may part a list."""
LIGATURES, MATHS_ALPHABETS = range(0xFB00, 0xFB07), range(0x1D400, 0x1D800)
PLAIN = {code: unicodedata.normalize("NFKC", chr(code)) for code in (*LIGATURES, *MATHS_ALPHABETS)}
COMBINING = "\u0301\u0300\u0308\u0302\u0303\u030c\u0306\u030a\u0327\u030b"
ACCENTS = dict(zip("´`¨ˆ˜ˇ˘˚¸˝", COMBINING, strict=True))
FARTHEST_ACCENT = 90
INVISIBLE = re.compile(r"[\x00-\x1f\x7f-\x9f\xad\ue000-\uf8ff\ufffd-\uffff]")


def characters_of(text: pdfium.PdfTextPage) -> str:
    """One character for each of PDFium's indices, with accents on their letters."""
    codes = (raw.FPDFText_GetUnicode(text, index) for index in range(text.count_chars()))
    characters = [chr(code) if code < 0x110000 else " " for code in codes]
    for index, character in enumerate(characters):
        if character in ACCENTS and (place := _letter_under(text, characters, index)) is not None:
            letter = characters[place].replace("ı", "i") + ACCENTS[character]
            characters[place], characters[index] = unicodedata.normalize("NFC", letter)[0], "\0"
            _close_up(text, characters, place)
    return "".join(characters).replace("\ufffe", "\x02")


def _close_up(text: pdfium.PdfTextPage, characters: list[str], letter: int) -> None:
    """PDFium takes the step back from an accent for a space, as in "M éxico"."""
    if letter > 1 and characters[letter - 1] == " " and characters[letter - 2].isalpha():
        left, _, right, _ = text.get_charbox(letter, loose=True)
        if abs(left - text.get_charbox(letter - 2, loose=True)[2]) < (right - left) / 4:
            characters[letter - 1] = "\0"


def _letter_under(text: pdfium.PdfTextPage, characters: list[str], accent: int) -> int | None:
    """Older TeX fonts draw "é" as two glyphs, and the accent may be stored words later."""
    left, bottom, right, _ = text.get_charbox(accent)
    for place in range(min(accent + 2, len(characters) - 1), max(accent - FARTHEST_ACCENT, -1), -1):
        if place != accent and characters[place].isalpha():
            box = text.get_charbox(place)
            if box[0] <= (left + right) / 2 <= box[2] and box[1] - 4 < bottom < box[3] + 4:
                return place
    return None


def readable(text: str) -> str:
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    text = re.sub(r"[\x02\xad]\s*$|[\u2010\u2011]", "-", text).translate(PLAIN)
    text = unicodedata.normalize("NFC", text)
    stretches = (" ".join(stretch.split()) for stretch in INVISIBLE.sub("", text).split(GAP))
    return GAP.join(filter(None, stretches)) + GAP * text.endswith(GAP)
