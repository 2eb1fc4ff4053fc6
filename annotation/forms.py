from typing import Any

from django import forms
from django.db.models import QuerySet

from annotation.models import Campaign, ItemKind
from common.forms import TextArea
from corpus.models import Collection, Document, Role, User
from extraction.search import search_documents

GUIDELINES = (
    "Choose the 5 to 15 phrases that someone would search for to find this text. Prefer whole, "
    "specific terms to fragments and general words, and join different names for one thing."
)
MEMBER_GUIDELINES = (
    "Choose the 3 to 10 phrases that are central to this member and set it apart from its peers. "
    "Leave out what most of the peers share, however important it is."
)


class CampaignForm(forms.ModelForm):
    guidelines = TextArea(rows=3, help_text="Annotators see these beside every text.")

    class Meta:
        model = Campaign
        fields = ["name", "annotators", "per_item", "guidelines", "claim_minutes"]
        widgets = {"annotators": forms.CheckboxSelectMultiple}
        help_texts = {
            "annotators": "Until the campaign closes, they see nobody else’s phrases on its items.",
            "claim_minutes": "After this, an unfinished item may go to someone else.",
        }

    def __init__(self, collection: Collection, user: User, **options: Any) -> None:
        super().__init__(**options)
        able = collection.seats.filter(role__gte=Role.ANNOTATOR, user__is_active=True)
        # Or saving any setting would drop those who cannot annotate just now.
        listed = self.instance.annotators.values_list("pk", flat=True) if self.instance.pk else ()
        ids = [*able.values_list("user", flat=True), *listed, user.pk]
        people = User.objects.filter(pk__in=ids).order_by("username")
        self.fields["annotators"].queryset = people  # type: ignore[attr-defined]

    def clean(self) -> None:
        super().clean()
        annotators, needed = self.cleaned_data.get("annotators"), self.cleaned_data.get("per_item")
        if annotators and needed and needed > len(annotators):
            self.add_error(
                "per_item", f"Only {len(annotators)} can annotate, so no item could be completed."
            )


class NewCampaignForm(CampaignForm):
    folded = ("tag", "search", "size", "claim_minutes", "unaided_percent")
    size = forms.IntegerField(
        label="Number of items",
        min_value=1,
        required=False,
        help_text="A random sample. Leave it empty for all.",
    )

    class Meta(CampaignForm.Meta):
        fields = [*CampaignForm.Meta.fields, "unaided_percent"]

    def __init__(self, collection: Collection, user: User, **options: Any) -> None:
        super().__init__(collection, user, **options)
        invited = collection.seats.filter(role=Role.ANNOTATOR, user__is_active=True)
        annotators = list(invited.values_list("user", flat=True)) or [user.pk]
        self.initial = {
            **self.initial,
            "name": f"Round {collection.campaigns.count() + 1}",
            "annotators": annotators,
            "per_item": min(len(annotators), self.fields["per_item"].initial),
        }


class DocumentCampaignForm(NewCampaignForm):
    kind = ItemKind.DOCUMENT
    tag = forms.CharField(label="Only documents with this tag", required=False)
    search = forms.CharField(label="Only documents with these words", required=False)
    field_order = ["name", "tag", "search", "size"]

    def __init__(self, collection: Collection, user: User, **options: Any) -> None:
        super().__init__(collection, user, initial={"guidelines": GUIDELINES}, **options)
        self.collection = collection

    def chosen_items(self) -> dict[str, QuerySet[Document]]:
        documents, tag = self.collection.documents.all(), self.cleaned_data["tag"]
        documents = documents.tagged(tag) if tag else documents
        return {"documents": search_documents(documents, self.cleaned_data["search"])}


class MemberCampaignForm(NewCampaignForm):
    kind = ItemKind.MEMBER
    groups: forms.ModelMultipleChoiceField = forms.ModelMultipleChoiceField(
        None,
        widget=forms.CheckboxSelectMultiple,
        help_text="A member of two groups is annotated once in each.",
    )
    field_order = ["name", "groups", "size"]

    def __init__(self, collection: Collection, user: User, **options: Any) -> None:
        super().__init__(collection, user, initial={"guidelines": MEMBER_GUIDELINES}, **options)
        self.fields["groups"].queryset = collection.groups.all()  # type: ignore[attr-defined]

    def chosen_items(self) -> dict[str, list[Any]]:
        return {"groups": list(self.cleaned_data["groups"])}


class FreezeForm(forms.Form):
    name = forms.CharField(max_length=200)
    partial = forms.BooleanField(
        required=False, label="Include items that fewer annotators than planned have finished"
    )
