from django.urls import path

from kpsite.api import tokens
from kpsite.api.root import api

urlpatterns = [
    path("api/v1/", api.urls),
    path("account/tokens/", tokens.tokens, name="tokens"),
    path("account/tokens/<int:pk>/revoke/", tokens.revoke, name="token_revoke"),
]
