"""Write the lists of widespread family names and of given names: `python -m training.names FILE`.

FILE is the corpus `fields`, of which only the train split is read.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

from corpus.identity.mentions import WIDESPREAD_FAMILIES
from corpus.names import GIVEN_NAMES, folded_words, parse_name
from corpus.readers.files import read_files
from corpus.readers.record import Record

# With fewer, two equal names were one person about nine times in ten, or more, in acl and in the
# dev split of fields.
FEWEST_INITIALS = 10
FEWEST_BEARERS = 3


def widespread_families(names: Iterable[str]) -> list[str]:
    initials: dict[str, set[str]] = defaultdict(set)
    for name in map(parse_name, names):
        initials[name.family].update(word[0] for word in name.given[:1])
    return [family for family, own in initials.items() if len(own) >= FEWEST_INITIALS]


def given_names(names: Iterable[str]) -> list[str]:
    """Words that stand after a name's comma more often than before it."""
    before: Counter[str] = Counter()
    after: Counter[str] = Counter()
    for family, _, given in (name.partition(",") for name in names if "," in name):
        before.update(folded_words(family))
        after.update(word for word in folded_words(given) if len(word) > 2)
    return [word for word, n in after.items() if n >= FEWEST_BEARERS and n > before[word]]


def write(path: Path, words: list[str]) -> None:
    path.write_text("".join(f"{word}\n" for word in sorted(words)), "utf-8")
    print(f"{path}: {len(words):,} names")


if __name__ == "__main__":
    papers = (each for each in read_files(sys.argv[1:]) if isinstance(each, Record))
    names = {author.name for paper in papers if paper.split == "train" for author in paper.authors}
    write(WIDESPREAD_FAMILIES, widespread_families(names))
    write(GIVEN_NAMES, given_names(names))
