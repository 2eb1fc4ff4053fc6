"""What an archive holds, and what it leaves out. A test fails for a model that is in neither."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

from django.db.models import CASCADE, Field, ForeignKey, Model, Q, QuerySet
from pydantic import TypeAdapter

from annotation import models as annotation
from annotation.labels import gold
from corpus import models as corpus
from corpus.models import Collection
from corpus.models.documents import RECORD_FIELDS
from corpus.people.reach import Filing
from corpus.pipeline import STOP_PHRASES
from evaluation import models as evaluation
from extraction import models as extraction
from groups import models as groups
from kpsite.archive import checks, ids
from kpsite.archive.ids import Translate


def owner_of(model: type[Model]) -> ForeignKey:
    """The key by which a row belongs to a collection, or to something that does."""
    keys = (each for each in model._meta.concrete_fields if isinstance(each, ForeignKey))
    return next(key for key in keys if not key.null and key.remote_field.on_delete is CASCADE)


def path_to_collection(model: type[Model]) -> str:
    if model is Collection:
        return "pk"
    key = owner_of(model)
    return f"{key.name}__{path_to_collection(key.related_model)}"


class Codec(NamedTuple):
    to_json: Callable[[bytes], Any]
    from_json: Callable[[Any], bytes]


@dataclass(frozen=True)
class ArchivedTable:
    name: str
    model: type[Model]
    shapes: Mapping[str, Any] = field(default_factory=dict)
    """The type of each JSON field."""
    mentions: Mapping[str, Translate] = field(default_factory=dict)
    """The fields that hold ids without being foreign keys."""
    without: tuple[str, ...] = ()
    """Fields that start again from their defaults."""
    added: tuple[str, ...] = ()
    """Fields that older archives lack, and that then have their defaults."""
    is_added: bool = False
    """Older archives lack the whole table."""
    inline: Mapping[str, Codec] = field(default_factory=dict)
    """Small binary fields that go into the row's line as JSON, and so have a shape too."""
    only: Q = field(default_factory=Q)
    check: Callable[[Any], None] | None = None
    kind_at: str = ""
    """For rows that are about a document or a person: the lookup that says which."""

    @property
    def file_name(self) -> str:
        return f"{self.name}.jsonl"

    @cached_property
    def fields(self) -> dict[str, Field]:
        kept = (each for each in self.model._meta.concrete_fields if each.name not in self.without)
        return {each.name: each for each in kept if each.is_relation or not each.primary_key}

    @cached_property
    def validators(self) -> dict[str, TypeAdapter]:
        return {name: TypeAdapter(shape) for name, shape in self.shapes.items()}

    @property
    def rows(self) -> QuerySet[Any]:
        """With every field, where the model's own manager may defer some."""
        return QuerySet(self.model)

    def rows_in(self, collection: Collection) -> QuerySet:
        return self.rows.filter(self.only, **{path_to_collection(self.model): collection.pk})


FORMAT, VERSION = "kpsite archive", 1

Texts = list[str]
Variants = list[Texts]
Ids = list[int]
Pairs = list[list[int | str]]
Object = dict[str, Any]
Objects = list[Object]
RecordField: Any = Literal[RECORD_FIELDS]
DOCUMENT_SHAPES = {
    "authors": list[checks.AuthorFields],
    "tags": Texts,
    "keyphrases": Texts,
    "keyphrases_by": dict[str, Texts],
    "gold_stems": Variants,
    "edited": dict[RecordField, Any],
    "copies": Objects,
}
OF_AN_ENTRY: dict[str, ids.Translate] = {
    "member_number": ids.entry_member,
    "papers": ids.papers,
}
OF_PEOPLE = Q(upload__member_kind=groups.Kind.PERSON)

# Publishing grants access, so it is for the new manager to decide.
COLLECTION = ArchivedTable(
    "collection", corpus.Collection, without=("published", "revision", "is_deleted")
)
TABLES = (
    ArchivedTable(
        "documents",
        corpus.Document,
        DOCUMENT_SHAPES,
        added=("added_text", "copies"),
        check=checks.document,
    ),
    ArchivedTable("tags", corpus.Tag),
    ArchivedTable(
        "imports",
        corpus.Import,
        {
            "choices": dict[str, str],
            "columns": Objects,
            "counts": dict[str, int],
            "header_rows": dict[str, int],
            "findings": checks.Findings,
        },
        added=("encoding", "header_rows", "findings"),
        without=("job", "preview", "current_file", "last_earlier_document"),
        only=Q(stage=corpus.Import.Stage.DONE),
    ),
    ArchivedTable("import_notes", corpus.ImportNote, {"record": Object}),
    ArchivedTable(
        "people",
        corpus.Person,
        without=("sort_name", "name_keys", "withheld"),
        added=("withheld_names",),
    ),
    ArchivedTable("authorships", corpus.Authorship, without=Filing._fields),
    ArchivedTable("staff", corpus.StaffEntry),
    ArchivedTable(
        "name_doubts", corpus.Suggestion, {"documents": Ids}, {"documents": ids.documents}
    ),
    ArchivedTable(
        "runs",
        extraction.Run,
        {"settings": Object, "learned_from": Ids},
        {"learned_from": ids.documents},
        without=("job", "is_indexed"),
        check=checks.run,
    ),
    ArchivedTable(
        "unapplied_stop_phrases",
        corpus.InputChange,
        {"items": list[str]},
        only=Q(name=STOP_PHRASES),
        is_added=True,
    ),
    ArchivedTable("results", extraction.Result, {"provenance": Object, "keyphrases": Objects}),
    ArchivedTable("groups", groups.Group, without=("themes", "recipe")),
    ArchivedTable("group_members", groups.GroupMember, kind_at="group__kind", added=("is_listed",)),
    ArchivedTable("corrections", groups.Correction),
    ArchivedTable(
        "hierarchy",
        groups.Hierarchy,
        {"topics": Object},
        without=("job", "documents", "trained_at", "notice", "trained_from"),
    ),
    ArchivedTable(
        "tunings",
        groups.Tuning,
        {"learned_from": dict[str, Ids]},
        {"learned_from": ids.members_by_kind},
        check=checks.tuning,
    ),
    ArchivedTable("campaigns", annotation.Campaign),
    ArchivedTable("campaign_annotators", annotation.Campaign.annotators.through),
    ArchivedTable(
        "peer_snapshots",
        annotation.PeerSnapshot,
        {"members": Pairs},
        {
            "members": ids.snapshot_members,
            "counts": ids.snapshot_counts,
            "group_number": ids.one(groups.Group),
        },
        added=("group_number",),
    ),
    ArchivedTable(
        "items",
        annotation.Item,
        {"suggestion_pages": list[Objects], "suggestion_sources": Objects},
        {"member_number": ids.item_member},
        kind_at="peers__kind",
    ),
    ArchivedTable("item_papers", annotation.Item.papers.through),
    ArchivedTable(
        "annotations",
        annotation.Annotation,
        {"shown": Objects, "texts": dict[str, Object]},
        {"texts": ids.by_document},
    ),
    ArchivedTable("judgements", annotation.Judgement),
    ArchivedTable("actions", annotation.Action, {"before": dict[str, Object | None]}),
    ArchivedTable("rulings", annotation.Ruling, added=("joined_to",)),
    ArchivedTable("gold_versions", annotation.GoldVersion),
    ArchivedTable(
        "gold_entries",
        annotation.GoldEntry,
        {
            "keyphrases": Variants,
            "by_annotator": dict[str, Variants],
            "suggested_by": Texts,
            "texts": dict[str, Object],
            "papers": Pairs,
        },
        {"texts": ids.by_document} | OF_AN_ENTRY,
        added=("member_number", "papers", "split"),
        kind_at="peers__kind",
    ),
    ArchivedTable(
        "frozen_texts",
        annotation.FrozenText,
        {"data": gold.TextCopy},
        inline={"data": Codec(gold.unpacked, gold.packed)},
        is_added=True,
    ),
    ArchivedTable(
        "frozen_statistics",
        annotation.FrozenStatistics,
        is_added=True,
        check=checks.frozen_statistics,
    ),
    ArchivedTable("uploads", evaluation.Upload),
    ArchivedTable(
        "document_predictions",
        evaluation.Prediction,
        {"phrases": Texts},
        {"member": ids.one(corpus.Document), "group": ids.one(groups.Group)},
        only=~OF_PEOPLE,
    ),
    ArchivedTable(
        "person_predictions",
        evaluation.Prediction,
        {"phrases": Texts},
        {"member": ids.one(corpus.Person), "group": ids.one(groups.Group)},
        only=OF_PEOPLE,
    ),
    ArchivedTable(
        "reports",
        evaluation.Report,
        {"contestants": Objects, "suggested": Texts, "summary": Object},
        {"gold": ids.choice, "contestants": ids.contestants},
        without=("job",),
        only=Q(summary__isnull=False),
    ),
    ArchivedTable(
        "report_items",
        evaluation.ReportItem,
        {
            "gold": Object,
            "chosen_by": dict[str, Variants],
            "guesses": Variants,
            "scores": list[list[float]],
            "facts": Object,
            "papers": Pairs,
        },
        OF_AN_ENTRY,
        added=("member_number", "papers", "peers"),
        check=checks.report_item,
        kind_at="report__member_kind",
    ),
    ArchivedTable(
        "studies",
        evaluation.Study,
        {"tables": Objects},
        without=("job",),
        only=Q(tables__isnull=False),
    ),
    ArchivedTable(
        "lessons",
        evaluation.Lesson,
        {"trials": list},
        {"gold": ids.choice},
        without=("job",),
        added=("repeats",),
        only=Q(trials__isnull=False),
    ),
    ArchivedTable("person_changes", corpus.PersonChange, {"moves": Object}, {"moves": ids.moves}),
)

LEFT_OUT = {
    "It grants access": (
        "corpus.User corpus.User_groups corpus.User_user_permissions corpus.Seat "
        "corpus.Invitation corpus.ApiToken"
    ),
    "It is work in progress, and a job names code to run": (
        "corpus.Job corpus.Batch corpus.Worker corpus.UploadPart corpus.StagedBatch "
        "evaluation.Measurement"
    ),
    "It is rebuilt after a restore": (
        "extraction.SearchText "
        "corpus.Fingerprint extraction.StoredAnalysis extraction.PhraseUse extraction.Phrase "
        "groups.StoredSummary groups.Artefact groups.ArtefactPart groups.StoredRanking "
        "groups.PaperVector groups.StoredSegment groups.PeopleStamp groups.FormerSummary"
    ),
    "It belongs to the installation or its visitors": (
        "groups.StoredEncoder groups.PastedText groups.SearchCount"
    ),
}
