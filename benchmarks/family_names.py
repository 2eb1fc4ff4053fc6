"""Write the list of family names that many authors share: `python -m benchmarks.family_names`."""

from collections import defaultdict

from benchmarks.common import records_of
from corpus.identity.mentions import WIDESPREAD_FAMILIES
from corpus.names import parse_name

# With fewer, two equal names were one person about nine times in ten, or more, in acl and in the
# dev split of fields.
FEWEST_INITIALS = 10


def main() -> None:
    initials: dict[str, set[str]] = defaultdict(set)
    for paper in (each for each in records_of("keyphrases/fields") if each.split == "train"):
        for name in (parse_name(author.name) for author in paper.authors):
            initials[name.family].update(word[0] for word in name.given[:1])
    families = sorted(family for family, own in initials.items() if len(own) >= FEWEST_INITIALS)
    WIDESPREAD_FAMILIES.write_text("".join(f"{family}\n" for family in families), "utf-8")
    print(f"{WIDESPREAD_FAMILIES}: {len(families):,} names")


if __name__ == "__main__":
    main()
