import json
from functools import partial

from benchmarks.speed import calls
from benchmarks.speed.case import Case, Use, expect_filled
from benchmarks.speed.collections import address, api_of, collection_of, new_collection, page_of
from benchmarks.speed.inputs import ABSTRACTS, PAPERS, TEXT
from benchmarks.speed.timing import Timing

YAKE, BOTH = ["YAKE"], ["YAKE", "KeyBERT"]


def time_command(method: str, use: Use) -> Timing:
    command = "extract", use.file, "--method", method
    return use.time_lines(*command, lines=use.documents, holding="keyphrases")


def time_call(method: str, use: Use) -> Timing:
    return use.time_call(calls.extract, use.file, method, results=use.documents)


def time_api_text(method: str, use: Use) -> Timing:
    paper = json.loads(use.file.read_bytes())
    parts = {"title": paper["title"], "abstract": paper["abstract"], "text": paper["body"]}
    return use.site.time_post("/extract", holds="keyphrases", method=method, **parts)


def time_paste(use: Use) -> Timing:
    site, collection, paper = use.site, new_collection(use), json.loads(use.file.read_bytes())
    form, fields = (
        address("import_paste", collection.pk),
        {"title": paper["title"], "text": paper["body"]},
    )
    timing = site.time_jobs(lambda: site.submit(form, **fields))
    expect_filled([r.keyphrases for r in collection.runs.get(is_default=True).results.all()], 1)
    return timing


def time_run(method: str, interface: str, use: Use) -> Timing:
    form, runs = page_of(use, "run_new", method=method), f"{api_of(use)}/runs"
    starts = {
        "page": lambda: use.site.submit(form, top=15),
        "API": lambda: use.site.post(runs, method=method),
    }
    timing = use.site.time_jobs(starts[interface])
    results = collection_of(use).runs.filter(method=method).latest("pk").results.all()
    expect_filled([result.keyphrases for result in results], use.size)
    return timing


def cases_of(method: str, name: str) -> list[Case]:
    return [
        Case(name, "command", PAPERS, partial(time_command, method), YAKE),
        Case(name, "Python", PAPERS, partial(time_call, method), YAKE),
        Case(name, "page", PAPERS, partial(time_run, method, "page"), YAKE),
        Case(name, "API", PAPERS, partial(time_run, method, "API"), YAKE),
        Case(f"{name}, one text", "API", TEXT, partial(time_api_text, method), YAKE),
    ]


CASES = [
    Case("Ranker", "command", ABSTRACTS, partial(time_command, "ranker"), BOTH),
    Case("Ranker", "Python", ABSTRACTS, partial(time_call, "ranker"), BOTH),
    *cases_of("ranker", "Ranker"),
    Case("Paste a text, until ranker and RVA end", "page", TEXT, time_paste),
    *cases_of("rva", "RVA"),
]
