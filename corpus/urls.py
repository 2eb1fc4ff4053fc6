from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from corpus.forms import LoginForm
from corpus.views import accounts, collections, imports, jobs, people, team

urlpatterns = [
    # Accounts
    path(
        "login/",
        LoginView.as_view(template_name="corpus/login.html", form_class=LoginForm),
        name="login",
    ),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("join/<slug:token>/", accounts.join, name="join"),
    path("account/", accounts.account, name="account"),
    path("account/tokens/", accounts.tokens, name="tokens"),
    path("account/tokens/<int:pk>/revoke/", accounts.revoke_token, name="token_revoke"),
    path("accounts/", accounts.accounts, name="accounts"),
    path("accounts/<int:pk>/password/", accounts.reset_password, name="reset_password"),
    path("accounts/<int:pk>/disable/", accounts.disable, name="account_disable"),
    path("accounts/<int:pk>/enable/", accounts.enable, name="account_enable"),
    # Collections and their teams
    path("collections/new/", collections.new_collection, name="collection_new"),
    path("collections/<int:pk>/settings/", collections.settings, name="collection_settings"),
    path("collections/<int:pk>/delete/", collections.delete_collection, name="collection_delete"),
    path("collections/<int:pk>/members/", team.team, name="members"),
    path("members/<int:pk>/", team.change_seat, name="member_change"),
    path("members/<int:pk>/remove/", team.remove_seat, name="member_remove"),
    path("members/<int:pk>/unlink/", team.unlink_seat, name="member_unlink"),
    path("invitations/<int:pk>/revoke/", team.revoke_invitation, name="invitation_revoke"),
    # Jobs
    path("collections/<int:pk>/jobs/", jobs.jobs, name="jobs"),
    path("jobs/<int:pk>/", jobs.job, name="job"),
    path("jobs/<int:pk>/progress/", jobs.progress, name="job_progress"),
    path("jobs/<int:pk>/cancel/", jobs.cancel, name="job_cancel"),
    path("jobs/<int:pk>/retry/", jobs.retry, name="job_retry"),
    # Imports
    path("collections/<int:pk>/import/", imports.new_import, name="import_new"),
    path("collections/<int:pk>/paste/", imports.paste, name="import_paste"),
    path("imports/<int:pk>/", imports.show, name="import"),
    path("imports/<int:pk>/confirm/", imports.confirm, name="import_confirm"),
    path("imports/<int:pk>/discard/", imports.discard, name="import_discard"),
    path("imports/<int:pk>/conflicts/", imports.add_all_conflicts, name="import_add_conflicts"),
    path("conflicts/<int:pk>/", imports.settle_conflict, name="import_settle"),
    path("documents/<int:pk>/add-files/", imports.add_files, name="document_attach"),
    # People
    path("collections/<int:pk>/authors/", people.variants, name="people_manage"),
    path("collections/<int:pk>/authors/namesakes/", people.namesakes, name="people_namesakes"),
    path("collections/<int:pk>/authors/all/", people.everyone, name="people_all"),
    path("collections/<int:pk>/authors/withheld/", people.withheld, name="people_withheld"),
    path("collections/<int:pk>/authors/history/", people.history, name="people_history"),
    path("collections/<int:pk>/authors/staff/", people.staff_table, name="people_staff"),
    path(
        "collections/<int:pk>/authors/staff/remove/",
        people.remove_staff,
        name="people_staff_remove",
    ),
    path("authors/<int:pk>/", people.manage, name="person_manage"),
    path("authors/<int:pk>/merge/", people.merge, name="person_merge"),
    path("authors/<int:pk>/split/", people.split, name="person_split"),
    path("author-changes/<int:pk>/undo/", people.undo, name="person_change_undo"),
]
