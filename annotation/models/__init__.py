from annotation.models.campaigns import Campaign, Item, ItemKind, MergeRule, PeerSnapshot
from annotation.models.gold import FrozenStatistics, FrozenText, GoldEntry, GoldVersion, Ruling
from annotation.models.judgements import Action, Annotation, Judgement, Stage

__all__ = [
    "Action",
    "Annotation",
    "Campaign",
    "FrozenStatistics",
    "FrozenText",
    "GoldEntry",
    "GoldVersion",
    "Item",
    "ItemKind",
    "Judgement",
    "MergeRule",
    "PeerSnapshot",
    "Ruling",
    "Stage",
]
