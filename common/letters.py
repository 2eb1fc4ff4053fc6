"""Letters without their case and accents."""

import re
import unicodedata

_ACCENTS = re.compile("[\u0300-\u036f'’`´ʼ]")
_STROKED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})


def fold(text: str) -> str:
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()).translate(_STROKED)
