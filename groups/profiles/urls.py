from django.urls import path

from corpus.views.members import invite_owner
from groups.profiles import directory, publishing, views

urlpatterns = [
    path("collections/<int:pk>/people/", directory.directory, name="directory"),
    path("collections/<int:pk>/publishing/", publishing.publishing, name="publishing"),
    path("people/<int:pk>/", views.profile, name="profile"),
    path("people/<int:pk>/peers/", views.pick_peers, name="profile_peers"),
    path("people/<int:pk>/phrases/", views.correct_phrase, name="profile_correct"),
    path("people/<int:pk>/papers/", views.disown_paper, name="profile_disown"),
    path("people/<int:pk>/opt-out/", views.set_opt_out, name="profile_opt_out"),
    path("people/<int:pk>/invite/", invite_owner, name="profile_invite"),
]
