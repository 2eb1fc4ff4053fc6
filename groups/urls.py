from django.urls import path

from groups.compare import views as compare
from groups.manage import editing, hierarchy, reading

urlpatterns = [
    path("collections/<int:pk>/groups/", reading.group_list, name="groups"),
    path("collections/<int:pk>/groups/new/", editing.group_new, name="group_new"),
    path("collections/<int:pk>/hierarchy/", hierarchy.hierarchy_page, name="hierarchy"),
    path("groups/<int:pk>/", reading.group_page, name="group"),
    path("groups/<int:pk>/members/", editing.group_members, name="group_members"),
    path("groups/<int:pk>/delete/", editing.group_delete, name="group_delete"),
    path("collections/<int:pk>/compare/", compare.across_groups, name="compare"),
    path("collections/<int:pk>/compare/within/", compare.within_group, name="compare_within"),
    path("collections/<int:pk>/compare/between/", compare.between_groups, name="compare_between"),
]
