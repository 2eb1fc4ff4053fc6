"""Telling every page of a collection that a job which keeps it up to date has stopped."""

from typing import Any

from django import template

from corpus.people.refresh import PEOPLE_JOB
from extraction.refresh import EXTRACTION_JOB
from groups.expert_index import INDEX_JOB
from groups.refresh import GROUPS_JOB, PEERS_JOB

register = template.Library()

# Nobody asked for these jobs, and many pages rest on them. Each other job has a page of its own.
RESULTS = {
    EXTRACTION_JOB: "Keyphrases, and the profiles and comparisons made from them,",
    PEOPLE_JOB: "People and their papers",
    PEERS_JOB: "Profiles, comparisons and the phrases of groups",
    GROUPS_JOB: "The members and phrases of groups",
    INDEX_JOB: "The results of expert search",
}


@register.inclusion_tag("components/stopped_work.html", takes_context=True)
def stopped_work(context: template.Context) -> dict[str, Any]:
    if not (may := context.get("may")) or not may.view:
        return {}
    jobs = may.collection.jobs.filter(key__in=RESULTS).stopped().order_by("pk")
    return {"may": may, "stopped": [(job, RESULTS[job.key]) for job in jobs]}
