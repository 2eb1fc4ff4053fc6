"""What a report compares: runs, uploaded predictions, and the methods that rank among peers."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from django.db.models import Exists, OuterRef, Q

from common.errors import InputError
from corpus.models import Collection, User
from corpus.models.jobs import ACTIVE
from corpus.readers.record import Record
from evaluation.gold import Texts
from evaluation.learning import retune
from evaluation.models import Report, ReportItem, Upload
from extraction.methods import DEFAULT_METHOD
from extraction.models import Result, Run
from extraction.recipes import can_run, extractor_of
from extraction.runs import add_automatic_runs, make_default
from groups.members import Scope
from groups.methods.table import GroupMethod, GroupSettings
from groups.phrases.ranking import provenance_of, rank_group
from groups.rankings import default_method, default_settings, usable_methods

logger = logging.getLogger(__name__)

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
        digests, found = {}, {}
        for pk, digest, present, listed in results.values_list(
            "document", "digest", "document__digest", "keyphrases"
        ):
            digests[pk] = digest
            found[pk] = Guess([each["phrase"] for each in listed], is_stale=digest != present)
        for item in items:
            if item.papers:
                pk, [(_, digest)] = item.member_id, item.papers
                stored = replace(found.get(pk, Guess()), is_stale=False)
                is_stored = digests.get(pk) == digest
                found[pk] = stored if is_stored else self._guess_anew(texts.records[pk][0], stored)
        learned = set(self.run.learned_from)
        if self.run.method == DEFAULT_METHOD:
            learned |= texts.known_to_ranker
        ids = (item.member_id for item in items)
        return [replace(found.get(pk, Guess()), is_learned=pk in learned) for pk in ids]

    def _guess_anew(self, frozen: Record, stored: Guess) -> Guess:
        """A run keeps phrases for one text of each document, and that is not the frozen one."""
        try:
            return Guess([each.phrase for each in extractor_of(self.run).extract(frozen)])
        except InputError:
            # An upgrade has outdated its model.
            return replace(stored, is_stale=bool(stored.phrases))
        except Exception:
            # As in the run itself, one text that breaks a method must not cost the others.
            logger.exception("“%s” failed on a frozen text.", self.run)
            return Guess()


class UploadContestant(Contestant):
    def __init__(self, upload: Upload) -> None:
        self.upload, self.choice, self.name = upload, upload.choice, upload.name

    def provenance(self) -> str:
        return f"uploaded on {self.upload.created_at:%Y-%m-%d}; what it learned from is not known"

    def guess(self, items: Sequence[ReportItem], texts: Texts) -> list[Guess]:
        rows = self.upload.predictions.filter(member__in=[item.member_id for item in items])
        found = {(row.group, row.member): row.phrases for row in rows}
        numbers = dict(texts.collection.peer_snapshots.values_list("pk", "group_number"))
        groups = (numbers.get(item.peers_id or 0, item.group_id) for item in items)
        pairs = zip(groups, items, strict=True)
        return [Guess(found.get((group, item.member_id), ())) for group, item in pairs]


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
        rankings = rank_items(texts, items, self.settings)
        return [
            Guess(phrases, not learned.isdisjoint((item.member_id, item.person_id)))
            for item, phrases in zip(items, rankings, strict=True)
        ]


def rank_items(
    texts: Texts, items: Sequence[ReportItem], settings: GroupSettings
) -> list[list[str]]:
    """Without anyone's corrections to their profile, which would be gold of a kind."""
    lists = []
    for _, (*together,) in groupby(items, lambda item: (item.peers_id, item.group_id)):
        own = [texts.members[item.member_id] for item in together]
        peers = texts.peers_of(together[0])
        ranked = [member for member in own if peers.count_without(member)]
        rankings = rank_group(ranked, texts.background, settings, peers) if ranked else []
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
            add_automatic_runs(collection)  # The first import has not got as far as making them.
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


def standing_of(report: Report, number: int) -> str:
    """Either "default" or "eligible"; empty for an upload, or a run that is gone or outdated."""
    match contestants_in(report.collection, report.member_kind).get(report.choices[number]):
        case RunContestant(run=run) if can_run(run):
            return "default" if run.is_default else "eligible"
        case GroupContestant(scope=scope, method=method):
            return "default" if default_method(scope) == method.name else "eligible"
    return ""


def make_contestant_default(report: Report, choice: str, user: User | None = None) -> str:
    """Returns its name."""
    known = contestants_in(report.collection, report.member_kind)
    match known.get(choice) if choice in report.choices else None:
        case RunContestant(run=run):
            make_default(run)
        case GroupContestant(method=method):
            retune(report.collection, f"{method.label} by default", user, method=method.name)
        case _:
            raise InputError("Only a method of this report that runs here can be the default.")
    return known[choice].name
