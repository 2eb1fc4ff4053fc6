"""From the characters that PDFium reports to the text that a reader sees."""

import re
import unicodedata

MARK = "\u2063"
"""Stands for a raised footnote mark, which parts two names even where no comma does."""
LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
ACCENTS = dict(
    zip("´`¨ˆ˜ˇ˘˚¸˝", "\u0301\u0300\u0308\u0302\u0303\u030c\u0306\u030a\u0327\u030b", strict=True)
)
LOOSE_ACCENT = re.compile(f"(?<!(?<![^\\W\\d])(?=`))([{''.join(ACCENTS)}]) ?([a-zA-Zı])")
INVISIBLE = re.compile(r"[\x00-\x1f\x7f-\x9f\xad\ufffd-\uffff]")


def readable(text: str) -> str:
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    text = re.sub(r"[\x02\xad]\s*$", "-", text).translate(LIGATURES)
    return " ".join(LOOSE_ACCENT.sub(_accented, INVISIBLE.sub("", text)).split())


def _accented(match: re.Match[str]) -> str:
    """Older TeX fonts draw "é" as an accent followed by a plain letter."""
    return unicodedata.normalize("NFC", match[2].replace("ı", "i") + ACCENTS[match[1]])
