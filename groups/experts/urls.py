from django.urls import path

from groups.experts import views

urlpatterns = [path("collections/<int:pk>/experts/", views.experts, name="experts")]
