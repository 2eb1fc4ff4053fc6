from django.urls import path

from corpus.people.views import changes, lists, person, staff

urlpatterns = [
    path("collections/<int:pk>/authors/", lists.variants, name="people_manage"),
    path("collections/<int:pk>/authors/namesakes/", lists.namesakes, name="people_namesakes"),
    path("collections/<int:pk>/authors/all/", lists.everyone, name="people_all"),
    path("collections/<int:pk>/authors/withheld/", lists.withheld, name="people_withheld"),
    path("collections/<int:pk>/authors/history/", lists.history, name="people_history"),
    path("collections/<int:pk>/authors/staff/", staff.staff_table, name="people_staff"),
    path("collections/<int:pk>/authors/staff/remove/", staff.remove, name="people_staff_remove"),
    path("authors/<int:pk>/", person.manage, name="person_manage"),
    path("authors/<int:pk>/merge/", changes.merge, name="person_merge"),
    path("authors/<int:pk>/split/", changes.split, name="person_split"),
    path("author-changes/<int:pk>/undo/", changes.undo, name="person_change_undo"),
]
