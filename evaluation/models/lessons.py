from django.db import models
from django.urls import reverse

from annotation.models import Campaign
from corpus.models import Collection
from evaluation.models.requests import GoldRequest
from extraction.models import Run
from groups.models import Tuning


class Lesson(GoldRequest):
    """One attempt to learn from gold. It has a run or a tuning only if that was better."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="lessons")
    # Set if a campaign's progress started it. Its run then serves that campaign alone.
    campaign = models.ForeignKey(Campaign, models.CASCADE, null=True, related_name="lessons")
    # How many items had gold, how many the shipped model knew, and how many were learned from.
    offered = models.PositiveIntegerField(default=0)
    known = models.PositiveIntegerField(default=0)
    used = models.PositiveIntegerField(default=0)
    # Pairs of what was tuned and its `Trial`.
    trials = models.JSONField(null=True)
    run = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="+")
    previous_run = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="+")
    tuning = models.ForeignKey(Tuning, models.SET_NULL, null=True, related_name="+")
    previous_tuning = models.ForeignKey(Tuning, models.SET_NULL, null=True, related_name="+")
    is_rolled_back = models.BooleanField(default=False)
    # The lesson whose model an upgrade outdated, and which this one repeats.
    repeats = models.ForeignKey("self", models.SET_NULL, null=True, related_name="repetitions")

    def __str__(self) -> str:
        return f"Learning from {self.gold_label}"

    def get_absolute_url(self) -> str:
        return reverse("lesson", args=[self.pk])

    @property
    def has_model(self) -> bool:
        return bool(self.run_id or self.tuning_id)

    @property
    def is_running(self) -> bool:
        return self.job is not None and self.job.is_active
