from django.urls import include, path

from kpsite import views

urlpatterns = [
    path("", views.home, name="home"),
    path("healthz", views.health, name="health"),
    path("collections/<int:pk>/", views.overview, name="collection"),
    path("", include("corpus.urls")),
    path("", include("corpus.importing.urls")),
    path("", include("corpus.people.urls")),
    path("", include("extraction.urls")),
    path("", include("groups.urls")),
    path("", include("groups.profiles.urls")),
    path("", include("groups.experts.urls")),
    path("", include("annotation.urls")),
    path("", include("evaluation.urls")),
    path("", include("kpsite.exports.urls")),
    path("", include("kpsite.archive.urls")),
    path("", include("kpsite.api.urls")),
]
handler400 = "kpsite.refusals.unreadable"
