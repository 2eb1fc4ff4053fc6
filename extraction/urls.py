from django.urls import path

from extraction.views import documents, phrases, runs

urlpatterns = [
    path("collections/<int:pk>/documents/", documents.documents, name="documents"),
    path("documents/<int:pk>/methods/", documents.document_methods, name="document_methods"),
    path("documents/<int:pk>/edit/", documents.edit, name="document_edit"),
    path("documents/<int:pk>/delete/", documents.delete, name="document_delete"),
    path("collections/<int:pk>/phrases/", phrases.phrases, name="phrases"),
    path("collections/<int:pk>/phrase/", phrases.phrase, name="phrase"),
    path("collections/<int:pk>/runs/", runs.runs, name="runs"),
    path("collections/<int:pk>/runs/new/", runs.new_run, name="run_new"),
    path("runs/<int:pk>/", runs.run, name="run"),
    path("runs/<int:pk>/default/", runs.choose_default, name="run_default"),
    path("runs/<int:pk>/delete/", runs.delete, name="run_delete"),
]
