from django.urls import path

from evaluation.views import downloads, learning, reports, results

urlpatterns = [
    path("collections/<int:pk>/reports/", reports.reports, name="reports"),
    path("reports/<int:pk>/repeat/", reports.repeat, name="report_repeat"),
    path("reports/<int:pk>/delete/", reports.delete_report, name="report_delete"),
    path("predictions/<int:pk>/delete/", reports.delete_upload, name="predictions_delete"),
    path("reports/<int:pk>/", results.leaderboard, name="report"),
    path("reports/<int:pk>/default/", results.make_default, name="report_default"),
    path("reports/<int:pk>/gold/", results.gold, name="report_gold"),
    path("reports/<int:pk>/studies/", results.studies, name="report_studies"),
    path("reports/<int:pk>/items/", results.items, name="report_items"),
    path("report-items/<int:pk>/", results.item, name="report_item"),
    path("reports/<int:pk>/items.csv", downloads.item_scores, name="report_item_scores"),
    path("reports/<int:pk>/tables/<slug:name>.<form>", downloads.report_table, name="report_table"),
    path("collections/<int:pk>/lessons/", learning.lessons, name="lessons"),
    path("lessons/<int:pk>/", learning.lesson, name="lesson"),
    path("lessons/<int:pk>/use/", learning.change_use, name="lesson_use"),
    path("lessons/<int:pk>/tables/<slug:name>.<form>", downloads.lesson_table, name="lesson_table"),
]
