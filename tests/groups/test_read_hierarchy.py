import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from common.errors import InputError
from corpus.readers.source import Source
from groups.hierarchy.readers import read_hierarchy
from groups.hierarchy.training import collection_pairs, taxonomy_pairs
from tests.shared_data import DATA, needs_data

LINKS = {("Plants", "Trees"), ("Trees", "Oaks"), ("Plants", "3D moss"), ("Fungi", "Yeasts")}
SKOS = "http://www.w3.org/2004/02/skos/core#"
TURTLE = f"""@prefix s: <{SKOS}> .
<p> s:prefLabel "Plantes"@fr, "Plants"@en-GB ; s:narrower <t> .
<t> s:prefLabel "Trees" ; s:broader <p> . <o> s:prefLabel "Oaks" ; s:broader <t> .
<m> s:prefLabel "3D moss" ; s:broader <p> .
<f> s:prefLabel "Fungi" ; s:narrower <y>, <unlabelled> . <y> s:prefLabel "Yeasts" ."""
XML = (
    f'<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="{SKOS}">'
    + "".join(
        f'<Concept r:about="#{ord(parent[0])}"><prefLabel>{parent}</prefLabel><narrower>'
        f'<Concept r:about="#{ord(child[0])}"><prefLabel>{child}</prefLabel></Concept>'
        "</narrower></Concept>"
        for parent, child in sorted(LINKS)
    )
    + "</r:RDF>"
)
SAME_HIERARCHY = {
    "numbered.txt": "1 Plants\n1.1 Trees\n1.1.1 Oaks\n1.2 3D moss\n2 Fungi\n2.1 Yeasts\n",
    "from-a-book.txt": (
        "Contents\nPreface vii\nChapter 1: Plants . . . . 1\n1.1. Introduction .... 1\n"
        "1.2. Trees 4\n1.2.1. Example: Oaks 9\n1.3.\t3D moss\t12\nExercises 20\n\n"
        "Chapter 2: Fungi 31\n2.1. Yeasts…33\nIndex 50\n"
    ),
    "parts.txt": "Part I Plants\n1 Trees\n1.1 Oaks\n2 3D moss\nPart II Fungi\n3 Yeasts\n",
    "indented.txt": "Plants\n  Trees\n    Oaks\n  3D moss\nFungi\n  Yeasts",
    "tabs.txt": "Plants\n\tTrees\n\t\tOaks\n\t3D moss\nFungi\n\tYeasts\n",
    "word-list.txt": "1. Plants\n   a. Trees\n      i. Oaks\n   b. 3D moss\n2. Fungi\n   a. Yeasts",
    "mixed.txt": "1. Plants\n- Trees\n  - Oaks\n- 3D moss\n2. Fungi\n- Yeasts\n",
    "headings.md": "# Plants\n## Trees\n- Oaks\n## 3D moss\n# Fungi\n## Yeasts\n",
    "bare.tsv": "Plants\tTrees\ntree\tOaks\nPlants\t3D moss\nFungi\tYeasts\nFungi\tYeasts\n",
    "from-excel.txt": "Plants\tTrees\nTrees\tOaks\nPlants\t3D moss\nFungi\tYeasts\n",
    "headed.csv": "Child;Parent\nPlants;\nTrees;Plants\nOaks;Trees\n3D moss;Plants\nYeasts;Fungi\n",
    "sections.csv": "No,Title\n1,Plants\n1.1,Trees\n1.1.1,Oaks\n1.2,3D moss\n2,Fungi\n2.1,Yeasts\n",
    "scheme.ttl": TURTLE,
    "scheme.rdf": XML,
}


def read(name, text, encoding="utf-8"):
    return read_hierarchy(Source(name, text.encode(encoding)))


def links(taxonomy):
    return {
        (taxonomy.labels[parent], label)
        for label, parents in zip(taxonomy.labels, taxonomy.parents, strict=True)
        for parent in parents
    }


@pytest.mark.parametrize("name", SAME_HIERARCHY)
@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-16", "\r\n")])
def test_every_layout_gives_the_same_hierarchy(name, encoding, newline):
    assert links(read(name, SAME_HIERARCHY[name].replace("\n", newline), encoding)) == LINKS


def test_a_heading_may_recur_under_itself_without_making_a_cycle():
    taxonomy = read("a.txt", "1 Trees\n1.1 Oaks\n1.1.1 Trees\n")
    assert links(taxonomy) == {("Trees", "Oaks"), ("Oaks", "Trees")}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.tsv", "Oak\tAcorn\nAcorn\tOaks\n", "cycle: Oak > Acorn > Oak"),
        ("a.tsv", "Oak\tOak\n", "cycle: Oak > Oak"),
        ("a.ttl", TURTLE + "<p> s:broader <o> .", "has a cycle"),
        ("a.txt", "Plants\nFungi\n", "no topic stands under another"),
        ("a.txt", "", "no topic stands under another"),
        ("a.csv", "a,b,c\nd,e,f\n", "line 1 has 3 cells"),
        ("a.rdf", "<rdf:RDF", "not readable as SKOS"),
        ("a.pdf", "%PDF", "must be a .txt"),
    ],
)
def test_a_bad_file_gets_one_line_that_names_it_and_the_cause(name, text, message):
    with pytest.raises(InputError, match=f"^{name}: .*{message}[^\n]*$"):
        read(name, text)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text("ab1.\t -#,\n", max_size=60), st.sampled_from(["a.txt", "a.csv"]))
def test_any_text_is_refused_or_has_parents_before_children(text, name):
    try:
        taxonomy = read(name, text)
    except InputError:
        return
    assert all(p < topic for topic, parents in enumerate(taxonomy.parents) for p in parents)
    assert all(pair.parent != pair.child for pair in taxonomy_pairs(taxonomy))


def chapters(root=""):
    lines = [
        f"{'  ' * len(path)}topic{path}"
        for c in "abcdefghij"
        for path in (c, f"{c}x", f"{c}xp", f"{c}y")
    ]
    return read("a.txt", "\n".join([root, *lines]))


@pytest.mark.parametrize("root", ["", "everything"])
def test_whole_branches_are_held_out(root):
    pairs = taxonomy_pairs(chapters(root))
    learned, held_out = (
        {topic[5] for pair in pairs if pair.held_out == side for topic in pair[:2]}
        for side in (False, True)
    )
    assert len(held_out) == 2
    assert not learned & held_out


def test_a_pair_is_positive_exactly_when_one_topic_is_the_others_ancestor():
    pairs = taxonomy_pairs(chapters())
    assert all(pair.is_child == pair.child.startswith(pair.parent) for pair in pairs)
    assert sum(pair.is_child for pair in pairs) == 40 == len(pairs) / 2


def test_a_collection_puts_title_phrases_over_description_phrases():
    pairs = collection_pairs([([f"title{n}"], [f"this{n}", f"that{n}"]) for n in range(10)])
    assert all(pair.is_child == pair.parent.startswith("title") for pair in pairs)
    assert all(pair.parent[-1] == pair.child[-1] for pair in pairs)
    assert len({pair.child[-1] for pair in pairs if pair.held_out}) == 2


@needs_data
def test_real_contents_lose_their_furniture():
    found = links(read_hierarchy(DATA / "hierarchies" / "bishop_prml_toc.txt"))
    assert ("Combining Models", "Boosting") in found
    assert not any("Introduction" in link for link in found)


def test_a_hierarchy_too_deep_to_learn_from_in_good_time_is_refused():
    def chain(levels):
        rows = (f"topic {number},topic {number + 1}" for number in range(levels - 1))
        return Source("chain.csv", "\n".join(["parent,child", *rows]).encode())

    assert len(read_hierarchy(chain(100)).labels) == 100
    with pytest.raises(InputError, match="more than 100 levels"):
        read_hierarchy(chain(101))
