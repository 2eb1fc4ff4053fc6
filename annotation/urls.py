from django.urls import path

from annotation.views import adjudication, campaigns, gold, review, workbench

urlpatterns = [
    path("documents/<int:pk>/", review.document, name="document"),
    path("documents/<int:pk>/progress/", review.progress, name="document_progress"),
    path("documents/<int:pk>/actions/", review.act, name="document_act"),
    path("documents/<int:pk>/look-up/", review.look_up, name="document_look_up"),
    path("documents/<int:pk>/next/", review.next_document, name="document_next"),
    path("collections/<int:pk>/campaigns/", campaigns.campaigns, name="campaigns"),
    path("collections/<int:pk>/campaigns/new/", campaigns.new_campaign, name="campaign_new"),
    path(
        "collections/<int:pk>/campaigns/labels/",
        campaigns.campaign_from_labels,
        name="campaign_from_labels",
    ),
    path("campaigns/<int:pk>/", campaigns.campaign, name="campaign"),
    path("campaigns/<int:pk>/edit/", campaigns.edit_campaign, name="campaign_edit"),
    path("campaigns/<int:pk>/state/", campaigns.open_or_close, name="campaign_state"),
    path("campaigns/<int:pk>/delete/", campaigns.delete, name="campaign_delete"),
    path("campaigns/<int:pk>/next/", workbench.next_item, name="campaign_next"),
    path("campaigns/<int:pk>/agreement/", campaigns.agreement, name="agreement"),
    path("campaigns/<int:pk>/disputes/", adjudication.disputes, name="disputes"),
    path("campaigns/<int:pk>/rule/", adjudication.set_rule, name="campaign_rule"),
    path("campaigns/<int:pk>/gold/", gold.campaign_gold, name="campaign_gold"),
    path("annotations/<int:pk>/", workbench.annotation, name="annotation"),
    path("annotations/<int:pk>/actions/", workbench.act, name="annotation_act"),
    path("annotations/<int:pk>/look-up/", workbench.look_up, name="annotation_look_up"),
    path("items/<int:pk>/", adjudication.adjudicate, name="adjudicate"),
    path("items/<int:pk>/ruling/", adjudication.give_ruling, name="item_ruling"),
    path("items/<int:pk>/next/", adjudication.next_dispute, name="next_dispute"),
    path("gold/<int:pk>/", gold.version, name="gold_version"),
    path("gold/<int:pk>/delete/", gold.delete, name="gold_version_delete"),
]
