"""The site, `kpsite experts` and `kpsite contrast` agree on who is one person."""

import csv
import json

import pytest

from corpus.documents import add_records
from corpus.people.lookup import StoredPeople
from corpus.people.refresh import refresh_people
from corpus.readers.files import read_files
from groups.members import Scope
from groups.origins import identified
from groups.peers.roster import GroupTableRow, Roster
from groups.search.people import Library
from kpsite.cli import main
from tests.shared_data import DATA, needs_data

ONE, TWO = "0000-0002-1825-0097", "0000-0001-5109-3700"
WRITTEN = {
    "Tidal turbines": [{"name": "Wei Chen", "orcid": ONE}, "Ann Lee"],
    "Wild bees": [{"name": "Wei Chen", "orcid": TWO}, "Bo Ray"],
    "Orchard pollen": ["Chen, W.", "Bo Ray"],
    "Rotor bearings": [{"name": "W. Smith", "orcid": ONE}],
    "Glacier retreat": ["Wang, Y.", "Lee, Ann"],
    "Steam engines": ["Wang, Y."],
    "Citation maps": ["Kostoff, RN"],
    "Text mining": ["R. N. Kostoff", "Fin Repair Consortium"],
}


@pytest.fixture
def papers(tmp_path):
    rows = [{"id": title, "title": title, "authors": own} for title, own in WRITTEN.items()]
    (path := tmp_path / "papers.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return path


@pytest.fixture(params=["written here", pytest.param("exports", marks=needs_data)])
def records(request, papers):
    exports = ("scopus.bib", "wos.bib", "wos_plaintext.txt")
    real = [DATA / "uploads" / "exports" / name for name in exports]
    return list(read_files(real if request.param == "exports" else [papers]))


def test_all_three_give_each_person_the_same_papers(collection, records):
    add_records(collection, records)
    refresh_people(collection)
    on_site = {
        person.pk: sorted(person.authorships.values_list("document__external_id", flat=True))
        for person in collection.people.listed()
    }
    library = Library.of(records, None, lambda done: None)
    people = library.people
    in_experts = [sorted(library.papers[n][0] for n in each.papers) for each in people.people]
    assert sorted(in_experts) == sorted(on_site.values())

    spellings = sorted({author.name for record in records for author in record.authors})
    rows = [GroupTableRow("all", people.marked_name(each), 0) for each in people.people]
    rows += [GroupTableRow(f"as {name}", name, 0) for name in spellings]
    roster = Roster.of(records, rows, "author")
    assert [sorted(member.documents) for member in roster.groups["all"]] == in_experts
    for name, ids in identified(Scope(collection, "person"), spellings).items():
        meant = [on_site[pk] for pk in ids] if len(ids) == 1 else []
        assert [sorted(member.documents) for member in roster.groups[f"as {name}"]] == meant

    for name in spellings[::5]:
        left_out = [on_site[pk] for pk in StoredPeople(collection).conflicts([name]).ids]
        assert sorted(left_out) == sorted(in_experts[n] for n in people.conflicts([name]).ids)


def test_contrast_does_not_choose_between_namesakes(papers, tmp_path, capsys):
    members = ["Wei Chen", TWO, f"Wei Chen ({ONE})", "Wang, Y. (2)", "Ann Lee"]
    with (table := tmp_path / "groups.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("group", "member"), *(("Lab", name) for name in members)])
    status = main(["contrast", str(papers), f"--groups={table}", "--by=author", "--format=jsonl"])
    out, err = capsys.readouterr()
    found = {row["member"]: str(row["keyphrases"]) for row in map(json.loads, out.splitlines())}
    assert (status, list(found)) == (1, members[1:])
    assert "Wild bees" in found[TWO] and "Tidal turbines" not in found[TWO]
    assert "“Wei Chen” (line 2) could be any of 2 people" in err and f"Wei Chen ({TWO})" in err
