"""Machine output about single documents. All of it can be rebuilt from the documents."""

from django.db import models
from django.urls import reverse

from corpus.models import Collection, Document, Job
from extraction.methods import METHODS


class RunManager(models.Manager["Run"]):
    def get_queryset(self) -> models.QuerySet["Run"]:
        return super().get_queryset().defer("model", "learned_from")

    def default_of(self, collection: Collection) -> "Run | None":
        return self.filter(collection=collection, is_default=True).first()


class Run(models.Model):
    """One method, with its settings, applied to a collection."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="runs")
    name = models.CharField(max_length=200)
    method = models.CharField(max_length=50)
    settings = models.JSONField(default=dict)
    # Every collection has the automatic runs. Pages show the phrases of the default one.
    is_automatic = models.BooleanField(default=False)
    is_default = models.BooleanField(default=False)
    # Whether every result has its `PhraseUse` rows.
    is_indexed = models.BooleanField(default=False)
    # The one that a person started it with.
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    vectors_file = models.FileField(upload_to="vectors", blank=True, max_length=300)
    # The ids of the documents whose gold `model` learned from.
    learned_from = models.JSONField(default=list)
    model = models.BinaryField(null=True)

    objects = RunManager()

    class Meta:
        ordering = ["-is_default", "pk"]
        base_manager_name = "objects"
        constraints = [
            models.UniqueConstraint(
                fields=["collection"], condition=models.Q(is_default=True), name="one_default_run"
            ),
            models.UniqueConstraint(
                fields=["collection", "method"],
                condition=models.Q(is_automatic=True),
                name="one_automatic_run_a_method",
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("run", args=[self.pk])

    @property
    def summary(self) -> str:
        return METHODS[self.method].summary


class Result(models.Model):
    """A run's keyphrases for one document. A document that the method failed on has none."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="results", db_index=False)
    document = models.ForeignKey(Document, models.CASCADE, related_name="results")
    digest = models.CharField(max_length=32)
    # A hash of the model's version and the settings. Empty once a stop phrase has outdated it.
    recipe = models.CharField(max_length=32)
    language = models.CharField(max_length=20)
    notice = models.TextField(blank=True)
    provenance = models.JSONField()
    # Best first: phrase, key, score, reason, aliases and count.
    keyphrases = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "document"], name="one_result")]
        indexes = [
            models.Index(fields=["run"], condition=~models.Q(notice=""), name="results_with_notice")
        ]

    def __str__(self) -> str:
        return f"{self.run} on {self.document}"


class StoredAnalysis(models.Model):
    """A document's candidates, as `Analysis.to_bytes` packs them."""

    document = models.OneToOneField(
        Document, models.CASCADE, primary_key=True, related_name="analysis"
    )
    digest = models.CharField(max_length=32)
    recipe = models.CharField(max_length=32)
    # A hash of `data`, by which what is made from it knows that it has changed.
    stamp = models.CharField(max_length=32, blank=True)
    language = models.CharField(max_length=20)
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"Analysis of {self.document}"


class PhraseUse(models.Model):
    """An index of the runs' results, by phrase."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="+", db_index=False)
    document = models.ForeignKey(
        Document, models.CASCADE, related_name="phrase_uses", db_index=False
    )
    key = models.CharField(max_length=300)
    spelling = models.CharField(max_length=300)
    score = models.FloatField()

    class Meta:
        indexes = [
            models.Index(fields=["run", "key", "-score"], name="uses_by_phrase"),
            models.Index(fields=["document", "run"], name="uses_by_document"),
        ]

    def __str__(self) -> str:
        return self.spelling


class Phrase(models.Model):
    """A keyphrase of several documents, and their number."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="+", db_index=False)
    key = models.CharField(max_length=300)
    spelling = models.CharField(max_length=300)
    documents = models.PositiveIntegerField()

    class Meta:
        ordering = ["-documents", "key"]
        indexes = [models.Index(fields=["collection", "-documents", "key"])]
        constraints = [models.UniqueConstraint(fields=["collection", "key"], name="one_phrase")]

    def __str__(self) -> str:
        return self.spelling


class SearchText(models.Model):
    """A document's words, as `extraction.text.search_words` gives them. The database indexes them.

    SQLite does so by triggers, which it drops if a migration rebuilds this table.
    """

    document = models.OneToOneField(
        Document, models.CASCADE, primary_key=True, related_name="search_text"
    )
    language = models.CharField(max_length=20)
    # It has more distinct words than PostgreSQL can index for one row, so a search reads it there.
    is_vast = models.BooleanField()
    # Of the title or, where there is none, of what its label is made from.
    title = models.TextField()
    words = models.TextField()

    def __str__(self) -> str:
        return f"Words of {self.document}"
