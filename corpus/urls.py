from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from corpus.views import accounts, collections, jobs, members

urlpatterns = [
    path(
        "login/",
        LoginView.as_view(template_name="corpus/login.html", form_class=accounts.LoginForm),
        name="login",
    ),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("join/<slug:token>/", accounts.join, name="join"),
    path("account/", accounts.account, name="account"),
    path("accounts/", accounts.accounts, name="accounts"),
    path("accounts/<int:pk>/password/", accounts.reset_password, name="reset_password"),
    path("accounts/<int:pk>/disable/", accounts.disable, name="account_disable"),
    path("accounts/<int:pk>/enable/", accounts.enable, name="account_enable"),
    path("collections/new/", collections.new_collection, name="collection_new"),
    path("collections/<int:pk>/settings/", collections.settings, name="collection_settings"),
    path("collections/<int:pk>/delete/", collections.delete_collection, name="collection_delete"),
    path("collections/<int:pk>/members/", members.members, name="members"),
    path("members/<int:pk>/", members.change_member, name="member_change"),
    path("members/<int:pk>/remove/", members.remove_member, name="member_remove"),
    path("members/<int:pk>/unlink/", members.unlink_member, name="member_unlink"),
    path("invitations/<int:pk>/revoke/", members.revoke_invitation, name="invitation_revoke"),
    path("collections/<int:pk>/jobs/", jobs.jobs, name="jobs"),
    path("jobs/<int:pk>/", jobs.job, name="job"),
    path("jobs/<int:pk>/progress/", jobs.progress, name="job_progress"),
    path("jobs/<int:pk>/cancel/", jobs.cancel, name="job_cancel"),
    path("jobs/<int:pk>/retry/", jobs.retry, name="job_retry"),
]
