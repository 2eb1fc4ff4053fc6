from django.urls import path

from corpus.views.team import invite_owner
from groups.views import comparisons, experts, groups, hierarchy, profiles

urlpatterns = [
    path("collections/<int:pk>/groups/", groups.group_list, name="groups"),
    path("collections/<int:pk>/groups/new/", groups.group_new, name="group_new"),
    path("collections/<int:pk>/hierarchy/", hierarchy.hierarchy_page, name="hierarchy"),
    path("groups/<int:pk>/", groups.group_page, name="group"),
    path("groups/<int:pk>/members/", groups.group_members, name="group_members"),
    path("groups/<int:pk>/delete/", groups.group_delete, name="group_delete"),
    path("collections/<int:pk>/compare/", comparisons.across_groups, name="compare"),
    path("collections/<int:pk>/compare/within/", comparisons.within_group, name="compare_within"),
    path(
        "collections/<int:pk>/compare/between/", comparisons.between_groups, name="compare_between"
    ),
    path("collections/<int:pk>/people/", profiles.directory, name="directory"),
    path("collections/<int:pk>/publishing/", profiles.publishing, name="publishing"),
    path("people/<int:pk>/", profiles.profile, name="profile"),
    path("people/<int:pk>/peers/", profiles.pick_peers, name="profile_peers"),
    path("people/<int:pk>/phrases/", profiles.correct_phrase, name="profile_correct"),
    path("people/<int:pk>/papers/", profiles.disown_paper, name="profile_disown"),
    path("people/<int:pk>/opt-out/", profiles.set_opt_out, name="profile_opt_out"),
    path("people/<int:pk>/invite/", invite_owner, name="profile_invite"),
    path("collections/<int:pk>/experts/", experts.expert_search, name="experts"),
]
