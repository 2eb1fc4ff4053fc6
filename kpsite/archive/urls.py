from django.urls import path

from kpsite.archive import views

urlpatterns = [
    path("collections/restore/", views.restore_archive, name="archive_restore"),
    path("collections/<int:pk>/exports/archive/", views.export_archive, name="export_archive"),
    path(
        "collections/<int:pk>/archived-accounts/", views.archived_accounts, name="archived_accounts"
    ),
]
