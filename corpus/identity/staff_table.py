"""Reading a staff table, and finding its people among the authors."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from common.errors import InputError
from corpus.names import Name, abbreviates, parse_name, without_address
from corpus.readers.source import Source
from corpus.readers.tables import read_columns
from corpus.readers.values import one_line


def _headings(*choices: str) -> list[str]:
    """Every heading made of one choice from each list. An empty choice leaves that part out."""
    return [" ".join(words) for words in product(*(each.split("|") for each in choices))]


WHO = "employee|staff|staff member|faculty member|researcher|author|person|member|academic|worker"
UNITS = (
    "department|departments|dept|unit|school|institute|division|centre|center|college|section|"
    "org unit|organisational unit|organizational unit|faculty"
)
# Where several columns fit, the earlier heading wins.
COLUMNS = {
    "name": [
        *_headings(f"|{WHO}", "full name|name|display name|preferred name|legal name"),
        *_headings("|name of", WHO),
        *("faculty name", "last name first name"),
    ],
    "given": _headings(f"|{WHO}|preferred|legal", "first|given|fore", "name|names|"),
    "family": _headings(f"|{WHO}|preferred|legal", "last name|family name|surname|last"),
    "orcid": _headings(f"|{WHO}", "orcid", "|id|identifier|number|url"),
    "department": [
        heading
        for unit in UNITS.split("|")
        for heading in _headings(
            f"|home|primary|main|name of|{WHO}", unit, "name|title|description|"
        )
    ],
}
MOST_ROWS = 50_000
_ORCID = re.compile(
    r"(?:.*orcid\.org/)?(\d{4})\W?(\d{4})\W?(\d{4})\W?(\d{3}[\dX])/?", re.IGNORECASE
)


class StaffRow(NamedTuple):
    name: str
    orcid: str
    department: str


class Known(NamedTuple):
    """A spelling that a person has on some paper."""

    person: int
    orcid: str
    name: Name


def key_of(name: str, orcid: str) -> str:
    """Rows with one key are one person, in several departments."""
    return orcid or parse_name(name).key


def read_staff(source: Source) -> list[StaffRow]:
    rows: dict[StaffRow, None] = {}
    departments: dict[str, str] = {}
    for line, cells in read_columns(source, COLUMNS):
        place = f"{source.name}, line {line}"
        # "Faculty Name" heads people in some countries, and departments in others.
        if cells["department"] == cells["name"]:
            cells["name" if cells["family"] else "department"] = ""
        name, orcid = without_address(_name(cells)), _orcid(one_line(cells["orcid"]), place)
        if parse_name(name).is_nobody:
            raise InputError(f"{place}: no name. The columns are name, ORCID and department.")
        for department in filter(None, map(one_line, cells["department"].split(";"))):
            spelling = departments.setdefault(department.casefold(), department)
            rows[StaffRow(name, orcid, spelling)] = None
        if not one_line(cells["department"]).strip("; "):
            rows[StaffRow(name, orcid, "")] = None
        if len(rows) > MOST_ROWS:
            raise InputError(f"{source.name}: a staff table can have {MOST_ROWS:,} rows at most.")
    if not rows:
        raise InputError(f"{source.name}: the table has no rows under its header.")
    return list(_with_orcids(list(rows)))


def _name(cells: dict[str, str]) -> str:
    """Beside a "Surname" column, "Name" may hold just the given name."""
    name, given, family = (one_line(cells[column]) for column in ("name", "given", "family"))
    if family and (given or family not in name):
        return f"{family}, {given or name}".rstrip(", ")
    return name or given


def _orcid(cell: str, place: str) -> str:
    if not cell.strip("-–— "):
        return ""
    # A spreadsheet that took it for a number has dropped the zeros at its start.
    if not (match := _ORCID.fullmatch(cell.zfill(16) if len(cell) >= 8 else cell)):
        raise InputError(f"{place}: “{cell[:60]}” is not an ORCID, such as 0000-0002-1825-0097.")
    return "-".join(match.groups()).upper()


def _with_orcids(rows: Sequence[StaffRow]) -> Iterator[StaffRow]:
    """Someone in two departments may have their ORCID in only one of the rows."""
    orcids: dict[str, set[str]] = defaultdict(set)
    for row in rows:
        orcids[parse_name(row.name).key] |= {row.orcid} - {""}
    for row in rows:
        known = orcids[parse_name(row.name).key]
        yield row._replace(orcid=min(known)) if len(known) == 1 else row


def match_staff(rows: Iterable[StaffRow], authors: Iterable[Known]) -> dict[str, int]:
    """The person for each row's key, where just one fits and fits no other row as well."""
    by_orcid, by_block = {}, defaultdict(list)
    for author in authors:
        by_orcid[author.orcid] = author.person
        by_block[author.name.block].append(author)
    wanted = {key_of(row.name, row.orcid): row for row in rows}
    found = {key: by_orcid[key] for key, row in wanted.items() if row.orcid and key in by_orcid}
    for fits in (_is_same, _is_variant):
        taken, claims = set(found.values()), defaultdict(list)
        for key in wanted.keys() - found.keys():
            name, orcid = parse_name(wanted[key].name), wanted[key].orcid
            free = (a for a in by_block[name.block] if not (orcid and a.orcid))
            if len(people := {a.person for a in free if fits(name, a.name)} - taken) == 1:
                claims[people.pop()].append(key)
        found |= {keys[0]: person for person, keys in claims.items() if len(keys) == 1}
    return found


def _is_same(one: Name, other: Name) -> bool:
    return one.key == other.key


def _is_variant(one: Name, other: Name) -> bool:
    """A personnel file and a paper often differ by a middle name."""
    is_spelt_out = not (one.is_initials or other.is_initials) and one.given[:1] == other.given[:1]
    return is_spelt_out and abbreviates(one, other)
