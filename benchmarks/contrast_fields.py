"""Is a field's name in a course's top five among other fields, and gone among its own?

A course is about a field when its title names it. Every such course in the catalogue is tried.
"""

import random
from collections.abc import Iterator, Mapping

from benchmarks.contrast_accuracy import blind_records
from extraction.ranker.analysis import analyse
from extraction.text.keys import phrase_key
from groups.methods.base import Background
from groups.methods.table import GroupSettings
from groups.peers.counts import CollectionStatistics, Peers
from groups.peers.member import Member
from groups.peers.summary import summarise
from groups.phrases.ranking import rank_group
from kpsite.commands.output import Row, print_table

FIELDS = (
    "accounting", "algorithms", "blockchain", "cloud computing", "cybersecurity", "data analysis",
    "data science", "deep learning", "economics", "English", "entrepreneurship", "finance",
    "leadership", "machine learning", "marketing", "music", "project management", "psychology",
    "public health", "Python", "statistics", "supply chain",
)  # fmt: skip
OTHER_COURSES = 30


def field_rows(titles: Mapping[Member, str], background: Background) -> Iterator[Row]:
    for field in FIELDS:
        key = phrase_key(field)
        own = [member for member, title in titles.items() if f" {key} " in f" {title} "]
        others = random.Random(0).sample([m for m in titles if m not in own], OTHER_COURSES)
        outside, inside = (
            [
                [phrase.key for phrase in ranking.keyphrases]
                for ranking in rank_group(own, background, GroupSettings(top=5), Peers.of(peers))
            ]
            for peers in (others, own)
        )
        within_longer = sum(any(f" {key} " in f" {k} " for k in keys) for keys in outside)
        named_outside, named_inside = (sum(key in keys for keys in x) for x in (outside, inside))
        yield field, len(own), named_outside, within_longer, named_inside


def main() -> None:
    titles = {
        Member(record.id, {record.id: summarise(analyse(record))}): phrase_key(record.title)
        for record in blind_records("coursera")
    }
    background = Background(
        CollectionStatistics.of(member.documents[member.id] for member in titles)
    )
    rows = list(field_rows({m: t for m, t in titles.items() if m.has_text}, background))
    header = "field", "courses", "among others", "or in a longer phrase", "among its own"
    print_table([header, *rows, ("all", *map(sum, list(zip(*rows, strict=True))[1:]))])


if __name__ == "__main__":
    main()
