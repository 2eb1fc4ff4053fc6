"""`kpsite contrast`: the phrases that set each member of a group apart from the others."""

import argparse
from collections.abc import Iterable, Iterator

from common.errors import InputError
from groups.hierarchy.model import HierarchyModel
from groups.hierarchy.readers import read_hierarchy
from groups.hierarchy.taxonomy import Taxonomy
from groups.hierarchy.training import Sample, train_hierarchy
from groups.methods.base import Background
from groups.methods.table import DEFAULT_ALPHA, DEFAULT_METHOD, METHODS, SELECTIONS, GroupSettings
from groups.peers.member import Member
from groups.peers.roster import GroupTableRow, Roster, read_group_table
from groups.phrases.ranking import rank_group
from kpsite.commands.inputs import Inputs, add_files_argument, source_of
from kpsite.commands.output import Result, Row, add_format_option, print_results, say

HEADER = ("group", "member", "rank", "phrase", "score", "peers_using", "peers")
MEMBERS_NAMED = 3


def configure(parser: argparse.ArgumentParser) -> None:
    add_files_argument(parser)
    add = parser.add_argument
    add("--groups", required=True, metavar="CSV", help="a table with the columns group and member")
    add("--by", choices=["document", "author"], default="document", help="what a member is")
    add("--method", choices=METHODS, default=DEFAULT_METHOD)
    add("--top", type=int, metavar="N", help="phrases for each member; 0 for all (default: 10)")
    add(
        "--alpha",
        type=float,
        metavar="A",
        help=f"below 0 favours general phrases, above 0 specific ones (default: {DEFAULT_ALPHA:g})",
    )
    add("--selection", choices=SELECTIONS, help="the part of the ranking to take (default: top)")
    add("--window", type=int, metavar="W", help="take ranks W·N + 1 to (W + 1)·N")
    add("--hierarchy", metavar="FILE", help="contents, a parent-child table or SKOS to learn from")
    add("--vectors", metavar="FILE", help="word vectors as text, in place of training word2vec")
    add("--seed", type=int)
    add_format_option(parser)


def run(args: argparse.Namespace) -> int:
    settings = settings_of(args)
    needs = METHODS[settings.method].needs
    memberships = read_group_table(source_of(args.groups, args))
    taxonomy = read_hierarchy(source_of(args.hierarchy, args)) if args.hierarchy else None
    inputs, sample = Inputs.from_args(args), Sample() if needs else None
    roster = Roster.of(inputs, memberships, args.by, sample.add if sample else None)
    groups, problems = comparable_groups(roster, args.by)
    if not groups:
        raise InputError(problems[0])
    for problem in problems:
        say(problem)
    hierarchy = train(sample, taxonomy, args.vectors, settings) if sample else None
    background = Background(roster.statistics, hierarchy)
    print_results(results_of(groups, background, settings), args.format, HEADER, rows_of)
    return 1 if problems else inputs.status


def settings_of(args: argparse.Namespace) -> GroupSettings:
    method = METHODS[args.method]
    unused = {
        "alpha": "alpha" not in method.options,
        "hierarchy": method.needs != "network",
        "vectors": not method.needs,
    }
    for option, is_unused in unused.items():
        if is_unused and getattr(args, option) is not None:
            say(f"--{option} has no effect on {method.name}; it is for --method hscore")
    selection = args.selection or ("top" if args.window is None else "window")
    return GroupSettings.from_dict(vars(args) | {"selection": selection})


def comparable_groups(roster: Roster, by: str) -> tuple[dict[str, list[Member]], list[str]]:
    problems = []
    if roster.unknown:
        field = "author" if by == "author" else "id (for people, add --by author)"
        problems.append(f"unknown member {listing(roster.unknown)}: no document has this {field}")
    if roster.ambiguous:
        problems.append(
            f"several documents have the id {listing(roster.ambiguous)}; the first is used"
        )
    for row, names in roster.namesakes.items():
        examples = " or ".join(f"“{name}”" for name in names[:MEMBERS_NAMED])
        problems.append(
            f"{listing([row])} could be any of {len(names):,} people, and is left out; "
            f"name one, as in {examples}"
        )
    groups = {}
    for group, members in roster.groups.items():
        if sum(member.has_text for member in members) > 1:
            groups[group] = members
        else:
            problems.append(
                f"group “{group}” needs at least two members with text, so that each has a peer"
            )
    return groups, problems


def listing(rows: list[GroupTableRow]) -> str:
    named = ", ".join(f"“{row.member}” (line {row.line})" for row in rows[:MEMBERS_NAMED])
    return named + f" and {len(rows) - MEMBERS_NAMED:,} more" * (len(rows) > MEMBERS_NAMED)


def train(
    sample: Sample, taxonomy: Taxonomy | None, vectors: str | None, settings: GroupSettings
) -> HierarchyModel:
    needs = METHODS[settings.method].needs
    say(f"preparing the {needs} from {len(sample.texts):,} documents")
    model = train_hierarchy(sample, taxonomy, vectors, settings.seed, network=needs == "network")
    if report := model.report:
        figures = f"accuracy {report.held_out_accuracy:.2f}, AUC {report.held_out_auc:.2f}"
        say(f"{len(report.pairs):,} pairs of phrases; held-out {figures}")
    return model


def results_of(
    groups: dict[str, list[Member]], background: Background, settings: GroupSettings
) -> Iterator[Result]:
    for group, members in groups.items():
        for ranking in rank_group(members, background, settings):
            if ranking.notice:
                say(f"“{ranking.member}” in “{group}”: {ranking.notice}")
            yield {"group": group} | ranking.to_dict()


def rows_of(result: Result) -> Iterable[Row]:
    return (
        (
            result["group"],
            result["member"],
            rank,
            each["phrase"],
            each["score"],
            each["peers_using"],
            each["peer_count"],
        )
        for rank, each in enumerate(result["keyphrases"], 1)
    )
