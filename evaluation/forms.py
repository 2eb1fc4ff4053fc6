from collections.abc import Mapping
from typing import Any

from django import forms

from corpus.models import Collection
from evaluation.gold import GoldSource, splits_in
from evaluation.metrics.matching import DEFAULT_MATCHING, MATCHINGS
from evaluation.reports.contestants import contestants_in
from extraction.methods import METHODS

NEW_RUN = "new:"


class GoldForm(forms.Form):
    gold = forms.ChoiceField()
    split = forms.ChoiceField(required=False)

    def __init__(
        self, collection: Collection, sources: Mapping[str, GoldSource], asked: str, **options: Any
    ) -> None:
        super().__init__(**options)
        self.source = sources.get(self.data.get("gold", asked)) or next(iter(sources.values()))
        self.initial["gold"] = self.source.choice
        self.offer("gold", {choice: source.label for choice, source in sources.items()})
        if splits := splits_in(collection):
            self.offer("split", {"": "All documents"} | {split: split for split in splits})
        else:
            del self.fields["split"]

    def offer(self, name: str, choices: Mapping[str, str]) -> None:
        self.fields[name].choices = choices  # type: ignore[attr-defined]


class ReportForm(GoldForm):
    contestants = forms.MultipleChoiceField(
        label="Methods", required=False, widget=forms.CheckboxSelectMultiple
    )
    predictions = forms.FileField(
        label="Another tool's predictions",
        required=False,
        help_text="JSON Lines with id and keyphrases, or a table with the columns id and phrase, "
        "best first. For members in groups, give group and member in place of id.",
    )
    matching = forms.ChoiceField(
        label="A phrase is right if it has",
        choices={name: rule.label for name, rule in MATCHINGS.items()},
        initial=DEFAULT_MATCHING,
        required=False,
    )
    present_only = forms.BooleanField(label="Count only gold that is in the text", required=False)
    include_learned = forms.BooleanField(
        label="Include what a model learned from, which flatters it", required=False
    )

    def __init__(self, collection: Collection, may_run: bool, **options: Any) -> None:
        super().__init__(collection, **options)
        known = contestants_in(collection, self.source.member_kind).values()
        warning = " (what it learned from will be left out)"
        choices = {each.choice: each.name + warning * each.has_learned for each in known}
        if may_run and not self.source.member_kind:
            have_run = {each.method_name for each in known}
            choices |= {
                NEW_RUN + method.name: f"{method.label} (will be run first)"
                for method in METHODS.values()
                if method.name not in have_run and not method.needs_gold
            }
        self.offer("contestants", choices)
        self.initial["contestants"] = [each.choice for each in known if not each.has_learned]
        self.fields["gold"].widget.attrs |= {
            "hx-get": "",
            "hx-target": "#methods",
            "hx-swap": "outerHTML",
            "hx-replace-url": "true",
        }

    def clean_matching(self) -> str:
        return self.cleaned_data["matching"] or DEFAULT_MATCHING
