"""A group has a member for every ten documents."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from benchmarks.speed.case import Case, Use, expect_filled
from benchmarks.speed.collections import address, api_of, collection_of, page_of
from benchmarks.speed.inputs import AUTHORED
from benchmarks.speed.people import DOCUMENTS_A_MEMBER, add_group, groups_of, some_people
from benchmarks.speed.timing import Timing, expect


@cache
def group_table(use: Use) -> Path:
    papers = use.file.read_bytes().splitlines()[::DOCUMENTS_A_MEMBER]
    table = use.bench.new_folder() / "groups.csv"
    table.write_text("group,member\n" + "".join(f"All,{json.loads(p)['id']}\n" for p in papers))
    return table


def time_contrast(use: Use, method: str = "contrast") -> Timing:
    command = "contrast", use.file, "--groups", group_table(use), "--method", method
    return use.time_lines(*command, lines=use.size // DOCUMENTS_A_MEMBER, holding="keyphrases")


def members_of(use: Use, group: int) -> list[dict[str, Any]]:
    return use.site.get(f"/groups/{group}/members")["items"]


def time_new_group(use: Use, interface: str) -> Timing:
    site, name = use.site, f"By {interface}, {use.turn}"
    form, members = page_of(use, "group_new", kind="person", way="picked"), some_people(use, name)
    ways = {
        "page": lambda: site.submit(site.submit(form, name=name), add=members),
        "API": lambda: add_group(use, name),
    }
    timing = site.time_jobs(ways[interface])
    ranked = members_of(use, collection_of(use).groups.get(name=name).pk)
    # Nothing sets co-authors of the same papers apart, so all their phrases are shared.
    lists = [each["ranking"]["keyphrases"] or each["ranking"]["shared"] for each in ranked]
    expect_filled(lists, min(len(members), 50))
    return timing


def time_clusters(use: Use) -> Timing:
    groups, path = collection_of(use).groups, f"{api_of(use)}/groups/clusters"
    before = set(groups.values_list("pk", flat=True))
    timing = use.site.time_jobs(lambda: use.site.post(path, kind="document", count=5))
    found = groups.exclude(pk__in=before)
    expect(found.count() == 5, "there are not five clusters")
    found.delete()
    return timing


def time_group_page(use: Use) -> Timing:
    group = use.pick(groups_of(use))
    return use.site.time_page(
        address("group", group),
        lambda: members_of(use, group)[0]["ranking"]["keyphrases"][0]["phrase"],
    )


def time_group_call(use: Use) -> Timing:
    return use.site.time_get(f"/groups/{use.pick(groups_of(use))}/members", holds="items")


CASES = [
    Case("Contrast a new group", "command", AUTHORED, time_contrast),
    Case("Contrast a new group", "page", AUTHORED, lambda u: time_new_group(u, "page")),
    Case("Contrast a new group", "API", AUTHORED, lambda u: time_new_group(u, "API")),
    Case("Find and contrast five clusters", "API", AUTHORED, time_clusters),
    Case("Read a group", "page", AUTHORED, time_group_page),
    Case("Read a group", "API", AUTHORED, time_group_call),
]
