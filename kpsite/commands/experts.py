"""`kpsite experts`: the authors of the files, ranked by how well they fit a text."""

import argparse
from collections.abc import Iterable, Iterator

from common.errors import InputError
from groups.search.encoder import DEFAULT_ENCODER, OFF, encoder_name, fetch_encoder
from groups.search.index import INDEX_VERSION, Encodes
from groups.search.people import Library, Reasons, rank_people, reasons_for
from groups.search.query import ExpertQuery
from kpsite.commands.inputs import Inputs, add_files_argument
from kpsite.commands.output import Result, Row, add_format_option, print_results, say

HEADER = ("query", "rank", "member", "score", "phrases", "best_paper")


def configure(parser: argparse.ArgumentParser) -> None:
    add_files_argument(parser)
    asked = parser.add_mutually_exclusive_group(required=True)
    asked.add_argument("--query", metavar="TEXT", help="a phrase, an abstract or a funding call")
    asked.add_argument("--queries", metavar="FILE", help="a file whose documents are the queries")
    add = parser.add_argument
    add("--top", type=int, default=10, metavar="N", help="people for each query; 0 for all")
    add(
        "--without",
        action="append",
        default=[],
        metavar="NAME",
        help="leave out this person and their co-authors; may be repeated",
    )
    add(
        "--encoder",
        default=encoder_name(),
        metavar="MODEL",
        help=f"a sentence encoder's name or folder, or {OFF} (default: %(default)s)",
    )
    add_format_option(parser)


def run(args: argparse.Namespace) -> int:
    if args.top < 0:
        raise InputError("--top must be 0 or more.")
    if args.queries == "-" and "-" in args.files:
        raise InputError("Standard input can hold the papers or the queries, but not both.")
    asked = Inputs.beside(args.queries, args) if args.queries else None
    queries = list(read_queries(asked)) if asked else [("query", ExpertQuery(args.query))]
    if not queries:
        raise InputError(f"{args.queries} holds no query.")
    inputs, encoder = Inputs.from_args(args), load_encoder(args.encoder)
    library = Library.of(inputs, encoder, lambda done: say(f"read {done:,} papers"))
    conflicts = library.people.conflicts(args.without)
    for name in conflicts.unknown:
        say(f"no author is called “{name}”, so nobody is left out for that name")
    provenance = {"encoder": args.encoder if encoder else None, "index_version": INDEX_VERSION}
    results = (
        {"id": name, "experts": experts(library, query, encoder, conflicts.ids, args.top)}
        | {"unknown": conflicts.unknown, "provenance": provenance}
        for name, query in queries
    )
    print_results(results, args.format, HEADER, rows_of)
    return inputs.status or (asked.status if asked else 0)


def read_queries(inputs: Inputs) -> Iterator[tuple[str, ExpertQuery]]:
    for record in inputs:
        try:
            yield record.id, ExpertQuery(record.text.strip())
        except InputError as error:
            inputs.refused += 1
            say(f"query {record.id}: {error}")


def load_encoder(name: str) -> Encodes | None:
    """Having no network is no fault. Naming a model that cannot be had is one."""
    if name == OFF:
        say("searching on phrases only: the encoder is off")
        return None
    from groups.search.encoder import Encoder, pack_encoder

    try:
        folder = fetch_encoder(name, lambda done, total: say(f"fetched {done} of {total} MB"))
    except InputError as error:
        if name != DEFAULT_ENCODER:
            raise
        say(f"searching on phrases only. {error}")
        return None
    return Encoder.from_bytes(pack_encoder(folder))


def experts(
    library: Library, query: ExpertQuery, encoder: Encodes | None, left_out: list[int], top: int
) -> list[Result]:
    fit = library.index.fit(query, encoder)
    ranking = rank_people(fit, library.authors).without(left_out)
    ranking = ranking.matching()[:top] if top else ranking
    return [described(each, library) for each in reasons_for(ranking, fit, library.index)]


def described(reasons: Reasons, library: Library) -> Result:
    papers = [(*library.papers[paper.id], paper.phrases) for paper in reasons.papers]
    return {
        "member": library.names[reasons.person],
        "score": round(reasons.score, 6),
        "phrases": reasons.phrases,
        "papers": [dict(zip(("id", "title", "phrases"), paper, strict=True)) for paper in papers],
    }


def rows_of(result: Result) -> Iterable[Row]:
    for rank, each in enumerate(result["experts"], 1):
        best = next((paper["title"] or paper["id"] for paper in each["papers"]), "")
        yield result["id"], rank, each["member"], each["score"], "; ".join(each["phrases"]), best
