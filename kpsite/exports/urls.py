from django.urls import path

from kpsite.exports import views

urlpatterns = [
    path("collections/<int:pk>/exports/", views.exports, name="exports"),
    path("collections/<int:pk>/exports/keyphrases/", views.keyphrases, name="export_keyphrases"),
    path("collections/<int:pk>/exports/gold/", views.gold, name="export_gold"),
    path("collections/<int:pk>/exports/profiles/", views.profiles, name="export_profiles"),
    path("collections/<int:pk>/exports/documents/", views.documents, name="export_documents"),
]
