"""The job that keeps every group's members, counts, themes and rankings up to date."""

from collections.abc import Mapping

from django.urls import reverse

from corpus.batches import in_batches
from corpus.jobs.control import start_job
from corpus.jobs.steps import Step
from corpus.models import Collection, Job
from groups.manage.membership import follow_rule
from groups.models import Group
from groups.store.artefacts import artefacts_of
from groups.store.background import STATISTICS, Knowledge
from groups.store.counting import count_members
from groups.store.listings import store_rankings, stored_settings, unranked
from groups.store.members import marks_of
from groups.store.peer_sets import everyone, group_peers, members_recipe, peers_name
from groups.store.scope import Scope
from groups.store.themes import store_themes

GROUPS_JOB = "groups"
RANKED_A_BATCH = 200


def refresh_groups(collection: Collection, group: Group | None = None) -> Job:
    """One group has a job of its own, so that it does not wait for all the others."""
    if group:
        title, key = f"Find the phrases of {group}", f"{GROUPS_JOB} {group.pk}"
        params, link = {"group": group.pk}, group.get_absolute_url()
        return start_job(collection, title, plan, params, key=key, link=link)
    link = reverse("groups", args=[collection.pk])
    return start_job(collection, "Update the groups' phrases", plan, key=GROUPS_JOB, link=link)


def plan(job: Job, _: list[None]) -> list[Step]:
    if not Knowledge(job.collection).is_ready:
        # Whatever counts the collection comes back to the groups.
        return []
    groups = job.collection.groups.order_by("-pk")
    groups = groups.filter(pk=job.params["group"]) if job.params else groups
    return [Step(refresh_group, list(groups.values_list("pk", flat=True)), model=Group)]


def refresh_group(job: Job, group_ids: list[int]) -> list[Step]:
    group = job.collection.groups.filter(pk__in=group_ids).first()
    if not group:
        return []
    scope = Scope(job.collection, group.kind)
    follow_rule(scope, group)
    marks = marks_of(scope, scope.ids(group))
    if is_counted(scope, group, marks):
        store_themes(group, group_peers(scope, group))
        return ranking_steps(scope, group)
    count_members(scope, marks, group)
    # The members may have changed while they were counted, so they are looked at again.
    return [Step(refresh_group, [group.pk], model=Group)]


def is_counted(scope: Scope, group: Group, marks: Mapping[int, int]) -> bool:
    """From these members and, since they weigh its index, since the latest statistics."""
    counts = artefacts_of(scope.collection, group).filter(name=peers_name(group.kind))
    since = scope.knowledge.artefacts[STATISTICS].pk
    return counts.filter(recipe=members_recipe(scope, marks), pk__gt=since).exists()


def ranking_steps(scope: Scope, group: Group | None) -> list[Step]:
    """For the members, or with no group for everyone, whose stored rankings are out of date."""
    peers = group_peers(scope, group) if group else everyone(scope)
    marks, batches = marks_of(scope, scope.ids(group)), []
    for settings in stored_settings(scope, group):
        ids = unranked(peers, settings, marks) if len(marks) > 1 else []
        batches += [
            [group and group.pk, scope.kind, settings.method, batch]
            for batch in in_batches(ids, RANKED_A_BATCH)
        ]
    return [Step(rank_members, batches)] if batches else []


def rank_members(job: Job, batches: list[list]) -> None:
    for group_id, kind, method, member_ids in batches:
        scope = Scope(job.collection, kind)
        group = scope.groups().filter(pk=group_id).first()
        if group_id and not group:
            continue
        peers = group_peers(scope, group) if group else everyone(scope)
        for settings in stored_settings(scope, group):
            if settings.method == method:
                store_rankings(peers, settings, member_ids)
