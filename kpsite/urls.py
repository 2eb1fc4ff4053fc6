from django.urls import include, path

from kpsite.api.root import api
from kpsite.views import archives, exports, site

urlpatterns = [
    path("", site.home, name="home"),
    path("healthz", site.health, name="health"),
    path("collections/<int:pk>/", site.overview, name="collection"),
    path("", include("corpus.urls")),
    path("", include("extraction.urls")),
    path("", include("groups.urls")),
    path("", include("annotation.urls")),
    path("", include("evaluation.urls")),
    path("collections/<int:pk>/exports/", exports.exports, name="exports"),
    path("collections/<int:pk>/exports/keyphrases/", exports.keyphrases, name="export_keyphrases"),
    path("collections/<int:pk>/exports/gold/", exports.gold, name="export_gold"),
    path("collections/<int:pk>/exports/profiles/", exports.profiles, name="export_profiles"),
    path("collections/<int:pk>/exports/documents/", exports.documents, name="export_documents"),
    path("collections/restore/", archives.restore_archive, name="archive_restore"),
    path("collections/<int:pk>/exports/archive/", archives.export_archive, name="export_archive"),
    path(
        "collections/<int:pk>/archived-accounts/",
        archives.archived_accounts,
        name="archived_accounts",
    ),
    path("api/v1/", api.urls),
]
handler400 = "kpsite.refusals.unreadable"
