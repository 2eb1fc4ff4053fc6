"""A small model-written catalogue of courses, and researchers with their papers."""

from functools import cache

from corpus.readers.record import Author, Record
from extraction.ranker.analysis import analyse
from groups.methods.base import Background
from groups.peers.counts import CollectionStatistics
from groups.peers.member import Member
from groups.peers.summary import summarise

# field: its courses, each with three topics of its own
FIELDS = {
    "machine learning": [
        ("decision trees", "random forests", "boosted stumps"),
        ("neural networks", "backpropagation", "dropout"),
        ("clustering", "mixture models", "dimensionality reduction"),
        ("linear regression", "regularization", "cross-validation"),
        ("recommender systems", "collaborative filtering", "matrix factorization"),
        ("kernel methods", "support vector machines", "margin bounds"),
    ],
    "marketing": [
        ("brand equity", "positioning", "consumer surveys"),
        ("pricing", "discounts", "price elasticity"),
        ("social media", "influencers", "viral campaigns"),
        ("advertising", "copywriting", "billboards"),
        ("customer loyalty", "churn", "reward schemes"),
        ("retail channels", "wholesalers", "franchising"),
    ],
    "public health": [
        ("epidemiology", "cohort studies", "confounding"),
        ("vaccination", "herd immunity", "cold chains"),
        ("nutrition", "obesity", "food labels"),
        ("sanitation", "drinking water", "cholera"),
        ("tobacco control", "smoking cessation", "excise taxes"),
        ("air pollution", "asthma", "particulate matter"),
    ],
}


def course(field, topics):
    first, second, third = topics
    return Record(
        id=first,
        title=f"{field.title()}: {first.title()}",
        abstract=(
            f"This course is an introduction to {first} in {field}. You will learn the basic "
            f"concepts of {first}, and then move on to {second} and {third}. Real-world examples "
            f"show why {second} is important for {field}. The course ends with a hands-on project "
            f"on {third}, which is graded by peer review."
        ),
    )


def paper(number, title, abstract, author="Ada Lindqvist"):
    return Record(id=f"paper-{number}", title=title, abstract=abstract, authors=[Author(author)])


COURSES = [course(field, topics) for field, courses in FIELDS.items() for topics in courses]


def member_of(name, records):
    return Member(
        name, {r.id: summarise(analyse(r), [author.name for author in r.authors]) for r in records}
    )


@cache
def courses():
    return {record.id: member_of(record.id, [record]) for record in COURSES}


def courses_in(*fields):
    return [courses()[topics[0]] for field in fields for topics in FIELDS[field]]


@cache
def background():
    return Background(CollectionStatistics.of(m.documents[m.id] for m in courses().values()))


def keys(phrases):
    return [phrase.key for phrase in phrases]
