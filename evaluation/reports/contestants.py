"""What a report compares: runs, uploaded predictions, and the methods that rank among peers."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from django.db.models import Exists, OuterRef, Q

from corpus.errors import InputError
from corpus.models import Collection
from corpus.models.jobs import ACTIVE
from evaluation.models import ReportItem, Upload
from evaluation.reports.texts import Texts
from extraction.methods import DEFAULT_METHOD
from extraction.models import Result, Run
from extraction.runs.refresh import following_runs
from groups.engine.ranking import provenance_of, rank_group
from groups.methods.settings import GroupSettings
from groups.methods.table import GroupMethod
from groups.store.members import load_members
from groups.store.peer_sets import group_peers
from groups.store.ranking import default_settings, usable_methods
from groups.store.scope import Scope

GROUP_PHRASES = 15


@dataclass(frozen=True)
class Guess:
    phrases: Sequence[str] = ()
    is_learned: bool = False
    """The method's model learned from this item."""
    is_stale: bool = False
    """The text has been edited since."""


class Contestant(ABC):
    choice: str
    name: str
    method_name = ""
    job_key = ""
    """That of a job which has yet to make its phrases."""
    has_learned = False
    """From this collection's gold, perhaps all of it. A report has it only if asked to."""

    @abstractmethod
    def provenance(self) -> str: ...

    @abstractmethod
    def guess(self, items: Sequence[ReportItem], texts: Texts) -> list[Guess]: ...


def _described(method: str, version: str, settings: Mapping[str, object]) -> str:
    chosen = (f"{name} {value}" for name, value in settings.items() if value not in ("", None))
    return f"{method}, model {version}; {', '.join(chosen)}"


class RunContestant(Contestant):
    def __init__(self, run: Run, has_learned: bool) -> None:
        self.run, self.choice, self.name = run, f"run:{run.pk}", run.name
        self.method_name, self.job_key = run.method, run.job.key if run.job else ""
        self.has_learned = has_learned

    def provenance(self) -> str:
        if not (made := self.run.results.values_list("provenance", flat=True).first()):
            return self.run.method
        settings = made["settings"] | {"seed": made["seed"]}
        return _described(self.run.method, made["model_version"], settings)

    def guess(self, items: Sequence[ReportItem], texts: Texts) -> list[Guess]:
        results = self.run.results.filter(document__in=[item.member_id for item in items])
        found = {
            pk: Guess([each["phrase"] for each in listed], is_stale=digest != texts.digests[pk])
            for pk, digest, listed in results.values_list("document", "digest", "keyphrases")
        }
        learned = set(self.run.learned_from)
        if self.run.method == DEFAULT_METHOD:
            learned |= texts.known_to_ranker
        ids = (item.member_id for item in items)
        return [replace(found.get(pk, Guess()), is_learned=pk in learned) for pk in ids]


class UploadContestant(Contestant):
    def __init__(self, upload: Upload) -> None:
        self.upload, self.choice, self.name = upload, upload.choice, upload.name

    def provenance(self) -> str:
        return f"uploaded on {self.upload.created_at:%Y-%m-%d}; what it learned from is not known"

    def guess(self, items: Sequence[ReportItem], texts: Texts) -> list[Guess]:
        rows = self.upload.predictions.filter(member__in=[item.member_id for item in items])
        found = {(row.group_id, row.member): row.phrases for row in rows}
        return [Guess(found.get((item.group_id, item.member_id), ())) for item in items]


class GroupContestant(Contestant):
    def __init__(self, scope: Scope, method: GroupMethod) -> None:
        self.scope, self.method, self.method_name = scope, method, method.name
        self.choice, self.name = f"method:{method.name}", method.label
        self.settings = default_settings(scope, method.name, GROUP_PHRASES)

    def provenance(self) -> str:
        made = provenance_of(self.scope.knowledge.background, self.settings)
        settings = {name: made["settings"][name] for name in ("top", *self.method.options)}
        return _described(self.method.name, made["model_version"], settings)

    def guess(self, items: Sequence[ReportItem], texts: Texts) -> list[Guess]:
        # Every method takes its candidates from the ranker.
        is_contrast = self.method.name == "contrast"
        learned = set(texts.known_to_contrast if is_contrast else texts.known_to_ranker)
        tuning = self.scope.knowledge.tuning
        if tuning and (is_contrast or "alpha" in self.method.options):
            learned |= set(tuning.learned_from.get(self.scope.kind, ()))
        rankings = rank_items(self.scope, items, self.settings)
        pairs = zip(items, rankings, strict=True)
        return [Guess(phrases, item.member_id in learned) for item, phrases in pairs]


def rank_items(
    scope: Scope, items: Sequence[ReportItem], settings: GroupSettings
) -> list[list[str]]:
    """Without anyone's corrections to their profile, which would be gold of a kind."""
    members, lists = load_members(scope, {item.member_id for item in items}), []
    for group_id, together in groupby(items, lambda item: item.group_id):
        own = [members[item.member_id] for item in together]
        peers = group_peers(scope, scope.group(group_id)).peers
        ranked = [member for member in own if peers.count_without(member)]
        rankings = rank_group(ranked, scope.knowledge.background, settings, peers) if ranked else []
        found = {r.member: [each.phrase for each in r.keyphrases] for r in rankings}
        lists += [found.get(member.id, []) for member in own]
    return lists


def contestants_in(collection: Collection, member_kind: str) -> dict[str, Contestant]:
    own: list[Contestant]
    if member_kind:
        scope = Scope(collection, member_kind)
        own = [GroupContestant(scope, method) for method in usable_methods(scope)]
    else:
        if not collection.runs.filter(is_automatic=True).exists():
            following_runs(collection)  # The first import has not got as far as making them.
        # A run that only makes a campaign's suggestions has no results to score.
        has_phrases = Q(Exists(Result.objects.filter(run=OuterRef("pk")))) | Q(
            job__state__in=ACTIVE
        )
        runs = collection.runs.filter(has_phrases | Q(is_automatic=True) | Q(is_default=True))
        learners = set(runs.exclude(learned_from=[]).values_list("pk", flat=True))
        own = [RunContestant(run, run.pk in learners) for run in runs.select_related("job")]
    own += map(UploadContestant, collection.prediction_uploads.filter(member_kind=member_kind))
    return {contestant.choice: contestant for contestant in own}


def chosen_contestants(
    collection: Collection, member_kind: str, choices: Sequence[str]
) -> list[Contestant]:
    known = contestants_in(collection, member_kind)
    if missing := [choice for choice in choices if choice not in known]:
        raise InputError(f"{missing[0]} has been deleted, or does not suit this gold.")
    return [known[choice] for choice in choices]
