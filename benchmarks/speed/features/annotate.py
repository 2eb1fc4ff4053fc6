from functools import cache
from typing import Any

from annotation.models import Annotation, Judgement
from benchmarks.speed.case import Case, Use
from benchmarks.speed.collections import address, api_of, documents_of
from benchmarks.speed.inputs import TEXT
from benchmarks.speed.site import succeeded
from benchmarks.speed.timing import Timing


def new_campaign(use: Use) -> int:
    options = {"annotators": [use.site.user.username], "per_item": 1, "unaided_percent": 0}
    campaign = use.site.post(f"{api_of(use)}/campaigns", name="Benchmark", **options)
    use.site.finish_jobs()
    return campaign["id"]


@cache
def campaign_of(use: Use) -> int:
    return new_campaign(use)


@cache
def annotation_of(use: Use) -> dict[str, Any]:
    claimed = use.site.post(f"/campaigns/{campaign_of(use)}/next")
    return use.site.get(f"/annotations/{claimed['id']}")


def decision_of(use: Use) -> dict[str, str]:
    phrases = [row["phrase"] for row in annotation_of(use)["phrases"]]
    return {"kind": use.pick(["accept", "reject", "accept"]), "phrase": use.pick(phrases)}


def time_workbench(use: Use, path: str, decision: dict[str, str]) -> Timing:
    judged = Judgement.objects.filter(
        phrase=decision["phrase"], accepted=decision["kind"] == "accept"
    )
    return use.site.time_answer(
        lambda: succeeded(use.site.visitor.decide(path, **decision), 200), lambda _: judged.exists()
    )


def time_deciding_alone(use: Use) -> Timing:
    path = address("document_act", documents_of(use)[0])
    return time_workbench(use, path, {"kind": "accept", "phrase": f"finding {use.turn}"})


def time_deciding_page(use: Use) -> Timing:
    path = address("annotation_act", annotation_of(use)["id"])
    return time_workbench(use, path, decision_of(use))


def time_deciding_call(use: Use) -> Timing:
    path, actions = f"/annotations/{annotation_of(use)['id']}/actions", [decision_of(use)]
    return use.site.time_answer(
        lambda: use.site.post(path, actions=actions), lambda answer: not answer["refusals"]
    )


def time_next_page(use: Use) -> Timing:
    site, campaign = use.site, new_campaign(use)

    def has_suggestions(page: Any) -> bool:
        return Annotation.objects.get(item__campaign=campaign).suggestions[0] in page.text

    return site.time_answer(
        lambda: site.visit(site.submit(address("campaign_next", campaign))), has_suggestions
    )


def time_next_call(use: Use) -> Timing:
    site, campaign = use.site, new_campaign(use)

    def claim() -> Any:
        return site.get(f"/annotations/{site.post(f'/campaigns/{campaign}/next')['id']}")

    return site.time_answer(claim, lambda answer: answer["phrases"])


CASES = [
    # First, because annotators of an open campaign may not review its documents alone.
    Case("Decide on a phrase, alone", "page", TEXT, time_deciding_alone),
    Case("Open a campaign's first item", "page", TEXT, time_next_page),
    Case("Open a campaign's first item", "API", TEXT, time_next_call),
    Case("Decide on a phrase, in a campaign", "page", TEXT, time_deciding_page),
    Case("Decide on a phrase, in a campaign", "API", TEXT, time_deciding_call),
]
