import hashlib
from typing import Any

from django.db import models
from django.urls import reverse

from corpus.models.accounts import Collection
from corpus.readers.record import Author, Record, join_text

# What a document and a record have in common, apart from the id.
RECORD_FIELDS = (
    *("title", "abstract", "body", "authors", "year", "tags", "doi", "language", "split"),
    *("keyphrases", "keyphrases_by", "gold_stems", "keyword_line"),
)
SELDOM_FILLED: dict[str, Any] = {"keyphrases": [], "keyphrases_by": {}, "edited": {}, "split": ""}
LONGEST_TAG = 200
OFFERED_TAGS = 100


def fields_of(record: Record) -> dict[str, Any]:
    fields = {name: getattr(record, name) for name in RECORD_FIELDS}
    return fields | {"authors": [author.as_dict() for author in record.authors]}


class DocumentQuerySet(models.QuerySet["Document"]):
    def listed(self) -> "DocumentQuerySet":
        """Without the long fields, which lists do not show."""
        return self.defer("body", "added_text", "copies", "edited", "keyphrases_by", "gold_stems")

    def tagged(self, name: str) -> "DocumentQuerySet":
        return self.filter(tag_rows__name=name)

    def with_supplied_keyphrases(self) -> "DocumentQuerySet":
        return self.exclude(keyphrases=[])


class Document(models.Model):
    """Written through `corpus.documents`, which keeps the derived fields and tags in step."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="documents")
    external_id = models.CharField("id", max_length=500, blank=True)
    doi = models.CharField("DOI", max_length=500, blank=True)
    # A hash of all that a method reads. Machine output that holds another digest is out of date.
    digest = models.CharField(max_length=32)
    revision = models.PositiveIntegerField(default=0)
    year = models.IntegerField(null=True, blank=True)
    language = models.CharField(max_length=20, blank=True)
    split = models.CharField(max_length=100, blank=True)
    title = models.TextField(blank=True)
    label = models.CharField(max_length=300)
    authors = models.JSONField(default=list, blank=True)
    tags = models.JSONField(default=list, blank=True)
    keyphrases = models.JSONField(default=list, blank=True)
    keyphrases_by = models.JSONField(default=dict, blank=True)
    gold_stems = models.JSONField(default=list, blank=True)
    keyword_line = models.TextField(blank=True)
    abstract = models.TextField(blank=True)
    # For each field that a person has changed, the imported value. Imports write here instead.
    edited = models.JSONField(default=dict, blank=True)
    body = models.TextField(blank=True)
    # The end of the body that came from added files, which stays when an import changes the rest.
    added_text = models.TextField(null=True, blank=True)  # noqa: DJ001
    # What each source last said of it, once there are several: see `corpus.imports.copies`.
    copies = models.JSONField(null=True, blank=True)

    objects = DocumentQuerySet.as_manager()
    human_work = ~models.Q(edited={})
    human_work_name = "edited document"

    class Meta:
        indexes = [
            models.Index(fields=["collection", column])
            for column in ("id", "external_id", "doi", "digest")
        ] + [
            # Pages ask whether any document has these, and in most collections none does.
            models.Index(
                fields=["collection", "split"],
                condition=~models.Q(**{column: empty}),
                name=f"documents_with_{column}",
            )
            for column, empty in SELDOM_FILLED.items()
        ]

    def __str__(self) -> str:
        return self.label

    def get_absolute_url(self) -> str:
        return reverse("document", args=[self.pk])

    @property
    def text(self) -> str:
        return join_text(self.title, self.abstract, self.body)

    @property
    def author_names(self) -> list[str]:
        return [author["name"] for author in self.authors]

    def as_record(self) -> Record:
        fields = {name: getattr(self, name) for name in RECORD_FIELDS}
        fields["authors"] = [Author(**author) for author in self.authors]
        return Record(id=self.external_id or str(self.pk), **fields)

    def derive(self) -> None:
        read = "\0".join((self.language, self.title, self.abstract, self.body, *self.author_names))
        digest = hashlib.blake2b(read.encode(), digest_size=16).hexdigest()
        if digest != self.digest:
            self.digest, self.revision = digest, self.revision + 1
        # Labels can be published, so none is taken from the body.
        opening = self.abstract[:80] + "…" * (len(self.abstract) > 80)
        label = " ".join((self.title or opening or self.external_id).split()) or "Untitled"
        self.label = label if len(label) <= 300 else f"{label[:299]}…"


class TagQuerySet(models.QuerySet["Tag"]):
    def commonest(self) -> models.QuerySet["Tag", Any]:
        counted = self.values("name").annotate(size=models.Count("name"))
        return counted.order_by("-size", "name")[:OFFERED_TAGS]


class Tag(models.Model):
    """An index of `Document.tags`, for filtering and counting."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="tags", db_index=False)
    document = models.ForeignKey(Document, models.CASCADE, related_name="tag_rows")
    name = models.CharField(max_length=LONGEST_TAG)

    objects = TagQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["collection", "name"])]

    def __str__(self) -> str:
        return self.name
