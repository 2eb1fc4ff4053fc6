"""What an archive holds, and what it leaves out. A test fails for a model that is in neither.

A table comes after all those that it refers to. A model's new field goes into its `added`,
and a new table `is_added`.
"""

from typing import Any, Literal

from django.db.models import Q

from annotation import models as annotation
from annotation.engine import frozen_text
from corpus import models as corpus
from corpus.models.documents import RECORD_FIELDS
from evaluation import models as evaluation
from extraction import models as extraction
from groups import models as groups
from kpsite.archive import checks, mentions
from kpsite.archive.table import Codec, Table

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
OF_AN_ENTRY: dict[str, mentions.Translate] = {
    "member_number": mentions.entry_member,
    "papers": mentions.papers,
}
OF_PEOPLE = Q(upload__member_kind=groups.Kind.PERSON)

# Publishing grants access, so it is for the new manager to decide.
COLLECTION = Table("collection", corpus.Collection, without=("published", "revision"))
TABLES = (
    Table(
        "documents",
        corpus.Document,
        DOCUMENT_SHAPES,
        added=("added_text", "copies"),
        check=checks.document,
    ),
    Table("tags", corpus.Tag),
    Table(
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
    Table("import_notes", corpus.ImportNote, {"record": Object}),
    Table(
        "people",
        corpus.Person,
        without=("sort_name", "name_keys", "withheld"),
        added=("withheld_names",),
    ),
    Table("authorships", corpus.Authorship),
    Table("staff", corpus.StaffEntry),
    Table("name_doubts", corpus.Suggestion, {"documents": Ids}, {"documents": mentions.documents}),
    Table(
        "runs",
        extraction.Run,
        {"settings": Object, "learned_from": Ids},
        {"learned_from": mentions.documents},
        without=("job",),
        check=checks.run,
    ),
    Table("results", extraction.Result, {"provenance": Object, "keyphrases": Objects}),
    Table("groups", groups.Group, without=("themes", "recipe")),
    Table("group_members", groups.GroupMember, kind_at="group__kind", added=("is_listed",)),
    Table("corrections", groups.Correction),
    Table(
        "hierarchy",
        groups.Hierarchy,
        {"topics": Object},
        without=("job", "documents", "trained_at", "notice", "trained_from"),
    ),
    Table(
        "tunings",
        groups.Tuning,
        {"learned_from": dict[str, Ids]},
        {"learned_from": mentions.members_by_kind},
        check=checks.tuning,
    ),
    Table("campaigns", annotation.Campaign),
    Table("campaign_annotators", annotation.Campaign.annotators.through),
    Table(
        "peer_snapshots",
        annotation.PeerSnapshot,
        {"members": Pairs},
        {
            "members": mentions.snapshot_members,
            "counts": mentions.snapshot_counts,
            "group_number": mentions.one(groups.Group),
        },
        added=("group_number",),
    ),
    Table(
        "items",
        annotation.Item,
        {"suggestion_pages": list[Objects], "suggestion_sources": Objects},
        {"member_number": mentions.item_member},
        kind_at="peers__kind",
    ),
    Table("item_papers", annotation.Item.papers.through),
    Table(
        "annotations",
        annotation.Annotation,
        {"shown": Objects, "texts": dict[str, Object]},
        {"texts": mentions.by_document},
    ),
    Table("judgements", annotation.Judgement),
    Table("actions", annotation.Action, {"before": dict[str, Object | None]}),
    Table("rulings", annotation.Ruling, added=("joined_to",)),
    Table("gold_versions", annotation.GoldVersion),
    Table(
        "gold_entries",
        annotation.GoldEntry,
        {
            "keyphrases": Variants,
            "by_annotator": dict[str, Variants],
            "suggested_by": Texts,
            "texts": dict[str, Object],
            "papers": Pairs,
        },
        {"texts": mentions.by_document} | OF_AN_ENTRY,
        added=("member_number", "papers", "split"),
        kind_at="peers__kind",
    ),
    Table(
        "frozen_texts",
        annotation.FrozenText,
        {"data": frozen_text.Text},
        inline={"data": Codec(frozen_text.unpacked, frozen_text.packed)},
        is_added=True,
    ),
    Table(
        "frozen_statistics",
        annotation.FrozenStatistics,
        is_added=True,
        check=checks.frozen_statistics,
    ),
    Table("uploads", evaluation.Upload),
    Table(
        "document_predictions",
        evaluation.Prediction,
        {"phrases": Texts},
        {"member": mentions.one(corpus.Document), "group": mentions.one(groups.Group)},
        only=~OF_PEOPLE,
    ),
    Table(
        "person_predictions",
        evaluation.Prediction,
        {"phrases": Texts},
        {"member": mentions.one(corpus.Person), "group": mentions.one(groups.Group)},
        only=OF_PEOPLE,
    ),
    Table(
        "reports",
        evaluation.Report,
        {"contestants": Objects, "suggested": Texts, "summary": Object},
        {"gold": mentions.choice, "contestants": mentions.contestants},
        without=("job",),
        only=Q(summary__isnull=False),
    ),
    Table(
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
    Table(
        "studies",
        evaluation.Study,
        {"tables": Objects},
        without=("job",),
        only=Q(tables__isnull=False),
    ),
    Table(
        "lessons",
        evaluation.Lesson,
        {"trials": list},
        {"gold": mentions.choice},
        without=("job",),
        added=("repeats",),
        only=Q(trials__isnull=False),
    ),
    Table("person_changes", corpus.PersonChange, {"moves": Object}, {"moves": mentions.moves}),
)

LEFT_OUT = {
    "It grants access": (
        "corpus.User corpus.User_groups corpus.User_user_permissions corpus.Membership "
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
        "groups.PaperVector groups.StoredSegment groups.PeopleStamp"
    ),
    "It belongs to the installation or its visitors": (
        "groups.StoredEncoder groups.PastedText groups.SearchCount"
    ),
}
