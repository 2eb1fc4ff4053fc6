"""What a collection's managers have chosen for the methods to learn from."""

from django.db import models

from corpus.models import Collection, Job, User


class Hierarchy(models.Model):
    """The inputs of the word vectors and the network, and the report of their last training."""

    collection = models.OneToOneField(
        Collection, models.CASCADE, primary_key=True, related_name="hierarchy"
    )
    # Without a file's topics, the pairs come from the collection.
    topics_name = models.CharField(max_length=255, blank=True)
    vectors_name = models.CharField(max_length=255, blank=True)
    vectors_file = models.FileField(upload_to="vectors", blank=True, max_length=300)
    seed = models.PositiveIntegerField(default=0)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    # Of the last attempt, whether it led to a report or to a notice of why there is none.
    documents = models.PositiveIntegerField(default=0)
    trained_at = models.DateTimeField(null=True)
    notice = models.TextField(blank=True)
    # The names of the files behind the model in use, which a failed attempt leaves in place.
    trained_from = models.JSONField(default=dict)
    topics = models.JSONField(null=True)

    def __str__(self) -> str:
        return f"Hierarchy of {self.collection}"


class TuningManager(models.Manager["Tuning"]):
    def get_queryset(self) -> models.QuerySet["Tuning"]:
        return super().get_queryset().defer("model", "learned_from")


class Tuning(models.Model):
    """A default method, an alpha or a contrast model, chosen on a collection's gold."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="tunings")
    name = models.CharField(max_length=200)
    is_active = models.BooleanField(default=False)
    method = models.CharField(max_length=50, blank=True)
    alpha = models.FloatField(null=True)
    model_version = models.CharField(max_length=50, blank=True)
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    # The ids of the members whose gold it learned from, by kind.
    learned_from = models.JSONField(default=dict)
    model = models.BinaryField(null=True)

    objects = TuningManager()

    class Meta:
        ordering = ["-pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["collection"], condition=models.Q(is_active=True), name="one_active_tuning"
            )
        ]

    def __str__(self) -> str:
        return self.name
