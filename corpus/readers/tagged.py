"""What RIS, MEDLINE and Web of Science share: a field is a tag, and may run over several lines."""

import re
from collections.abc import Collection, Iterable, Iterator, Set
from dataclasses import dataclass

from corpus.readers.markup import without_markup
from corpus.readers.values import COLOUR_CODE, as_items


@dataclass(frozen=True)
class Entry:
    line: int
    fields: list[tuple[str, list[str]]]
    """Each tag with its lines, in the file's order. A tag may come more than once."""

    def cells(self, listed: Iterable[str] = ()) -> dict[str, str | list[str]]:
        """A `listed` tag has an item on each line. Other tags' lines are wrapped text."""
        values: dict[str, list[str]] = {}
        for tag, lines in self.fields:
            values.setdefault(tag, []).extend(lines if tag in listed else [" ".join(lines)])
        return {
            tag: items if tag in listed else "\n\n".join(dict.fromkeys(items))
            for tag, items in values.items()
        }


def entries(
    lines: Iterable[str], field: re.Pattern[str], once: Set[str], ends: Collection[str] = ("ER",)
) -> Iterator[Entry]:
    """An entry runs to its `ER` tag or, without one, until a tag that it has only `once` recurs."""
    entry, seen = None, set()
    for number, line in enumerate(lines, 1):
        # A copy from a web page has no-break spaces, and one from a terminal has colours.
        line = COLOUR_CODE.sub("", line).replace("\xa0", " ")
        match = field.match(line)
        tag = match[1] if match else ""
        if entry and (tag in ends or tag in seen):
            yield entry
            entry, seen = None, set()
        if tag and tag not in ends:
            entry = entry or Entry(number, [])
            seen |= {tag} & once
        if entry and match:
            entry.fields.append((tag, [line[match.end() :].strip()]))
        elif entry and line.strip():
            entry.fields[-1][1].append(line.strip())
    if entry:
        yield entry


def subject_headings(terms: Iterable[str]) -> list[str]:
    """Without MeSH's marks: `Boswellia/*chemistry` and `*Body Image` are not phrases."""
    items = [item for term in terms for item in as_items(without_markup(term), commas=False)]
    if not any(item.startswith("*") or "/*" in item for item in items):
        return items
    return [re.sub(r"/\*?[a-z].*", "", item).lstrip("*") for item in items]
