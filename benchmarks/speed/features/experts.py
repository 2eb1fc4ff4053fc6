from dataclasses import replace
from functools import partial
from html import unescape

from requests import Response

from benchmarks.speed.case import Case, Use
from benchmarks.speed.collections import api_of, page_of
from benchmarks.speed.inputs import AUTHORED, queries
from benchmarks.speed.timing import Timing

# The command keeps no vectors, so it encodes every paper each time.
FEWER = replace(AUTHORED, large=100)
PHRASES = ("machine translation", "question answering", "low-resource parsing", "bias in BERT")
TEXTS = {"a phrase": lambda: PHRASES, "an abstract": lambda: [q.abstract for q in queries()]}


def time_page(kind: str, use: Use) -> Timing:
    site, text, form = use.site, use.pick(TEXTS[kind]()), page_of(use, "experts")

    def shows_the_best(page: Response) -> bool:
        best = site.post(f"{api_of(use)}/experts", text=text)["items"][0]
        return best["person"]["name"] in unescape(page.text)

    return site.time_answer(lambda: site.visit(site.submit(form, q=text)), shows_the_best)


def time_call(kind: str, use: Use) -> Timing:
    text = use.pick(TEXTS[kind]()[::-1])
    return use.site.time_post(f"{api_of(use)}/experts", holds="items", text=text)


def time_command(use: Use, *options: str) -> Timing:
    query = f"--query={use.pick(queries()).abstract}"
    return use.time_lines("experts", use.file, query, *options, lines=1, holding="experts")


CASES = [
    *(Case(f"Experts for {kind}", "page", AUTHORED, partial(time_page, kind)) for kind in TEXTS),
    Case("Experts for an abstract", "API", AUTHORED, partial(time_call, "an abstract")),
    Case("Experts for an abstract", "command", FEWER, time_command),
    Case(
        "Experts, without the encoder",
        "command",
        AUTHORED,
        lambda u: time_command(u, "--encoder=off"),
    ),
]
