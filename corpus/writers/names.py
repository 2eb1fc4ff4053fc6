import re
from collections import Counter
from collections.abc import Callable

# Beside separators: a leading dot hides a file, and Windows keeps some names for devices.
NOT_IN_FILE_NAMES = r"(?i)[^\w.-]|^[.-]|\.$|^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))"
LONGEST_NAME_BYTES = 200


def distinct_namer(barred: str = NOT_IN_FILE_NAMES) -> Callable[[str], str]:
    """Makes safe names from any texts. No two are the same, even to a system that ignores case."""
    uses: Counter[str] = Counter()

    def name_for(text: str) -> str:
        short = text.encode()[:LONGEST_NAME_BYTES].decode(errors="ignore")
        name = re.sub(barred, "_", short) or "_"
        while uses[folded := name.casefold()]:
            uses[folded] += 1
            name = f"{name}-{uses[folded]}"
        uses[folded] = 1
        return name

    return name_for
