from django.urls import path

from corpus.importing import views

urlpatterns = [
    path("collections/<int:pk>/import/", views.new_import, name="import_new"),
    path("collections/<int:pk>/paste/", views.paste, name="import_paste"),
    path("imports/<int:pk>/", views.show, name="import"),
    path("imports/<int:pk>/confirm/", views.confirm, name="import_confirm"),
    path("imports/<int:pk>/discard/", views.discard, name="import_discard"),
    path("imports/<int:pk>/conflicts/", views.add_all_conflicts, name="import_add_conflicts"),
    path("conflicts/<int:pk>/", views.settle_conflict, name="import_settle"),
    path("documents/<int:pk>/add-files/", views.add_files, name="document_attach"),
]
