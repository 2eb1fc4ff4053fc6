"""Every route, as every kind of visitor."""

from django.db import transaction
from django.test import Client

from corpus.accounts import issue_token
from corpus.models import Role, User
from tests.access.calls import api_calls, page_calls
from tests.access.routes import ANYONE, API, OWNER, PAGES, SIGNED_IN, SITE_MANAGER, by_route
from tests.access.world import IN_BODY, SECRET, build_world

LEAST = by_route(PAGES) | by_route(API)


def least_for(call):
    return LEAST.get(f"{call.method} {call.route}", LEAST.get(call.route))


def test_every_route_is_in_the_table():
    calls = [*page_calls(), *api_calls()]
    assert {call.route for call in calls if least_for(call) is None} == set()
    known = {name for call in calls for name in (call.route, f"{call.method} {call.route}")}
    assert set(LEAST) - known == set()


class Visitor:
    def __init__(self, user, role, client_of):
        self.user, self.role = user, role
        self.browser = client_of(user) if user else Client()
        token = {"Authorization": f"Bearer {issue_token(user, 'walk')}"} if user else {}
        self.program = Client(headers=token)
        self.browser.raise_request_exception = self.program.raise_request_exception = False

    def send(self, call, objects, query=()):
        """The response and its content. Whatever it changed is taken back."""
        client = self.program if call.pattern.startswith("/api/") else self.browser
        with transaction.atomic():
            response = call.send(client, self.user, objects, query)
            content = response.getvalue().decode(errors="replace")
            transaction.set_rollback(True)
        return response, content

    def may(self, least, collection, owner):
        if isinstance(least, str):
            is_root = bool(self.user and self.user.is_superuser)
            answers = {SIGNED_IN: bool(self.user), SITE_MANAGER: is_root, OWNER: self.user == owner}
            return least == ANYONE or answers[least]
        role = self.role or (Role.PUBLIC if collection.published else None)
        return role is not None and role >= least


def is_refusal(response):
    to_login = response.get("Location", "").startswith("/login/")
    return to_login or response.status_code in (401, 403, 404)


def faults_of(call, visitor, objects, owner):
    response, content = visitor.send(call, objects)
    collection, least = objects["collections"], least_for(call)
    if response.status_code == 500:
        yield "server error"
    if response.status_code == 405 or least == ANYONE:
        return
    if not visitor.may(least, collection, owner):
        if not is_refusal(response):
            yield f"admitted ({response.status_code})"
        # A refusal is said on another page, which may be one of those that are published.
        if not (visitor.role or collection.published) and SECRET in content:
            yield "the refusal leaks"
    # A 404 or a 400 may be about the sample values; a 403 is about the visitor.
    elif is_refusal(response) and (response.status_code != 404 or call.pattern.endswith(">/")):
        yield f"refused ({response.status_code})"
    if not visitor.role and (IN_BODY in content or owner.username in content):
        yield "the public sees a body or an account"
    if "html" in response.get("Content-Type", ""):
        if "<x-mark" in content:
            yield "markup is not escaped"
        if "default-src 'self'" not in response["Content-Security-Policy"]:
            yield "no content security policy"


def test_each_visitor_gets_what_their_role_allows(
    collection, manager, curator, annotator, viewer, outsider, client_of
):
    owner, objects = build_world(collection, manager)
    strangers = [Visitor(None, None, client_of), Visitor(outsider, None, client_of)]
    roles = zip((viewer, annotator, curator, manager), list(Role)[1:], strict=True)
    members = [Visitor(user, role, client_of) for user, role in roles]
    calls = [call for call in (*page_calls(), *api_calls()) if call.route != "logout"]
    special = [call for call in calls if least_for(call) in (OWNER, SITE_MANAGER)]
    root = Visitor(User.objects.create_superuser("root"), Role.MANAGER, client_of)

    def walk(visitors, calls):
        return [
            f"{call.method} {call.pattern} as {visitor.user}: {fault}"
            for visitor in visitors
            for call in calls
            for fault in faults_of(call, visitor, objects, owner)
        ]

    faults = walk(strangers + members, calls)
    faults += walk([Visitor(owner, Role.ANNOTATOR, client_of), root], special)
    collection.published = True
    collection.save()
    faults += walk(strangers, calls)
    assert not faults, "\n".join(faults)

    # A manager of another collection names this one's objects in their own addresses.
    theirs = objects | {"collections": outsider.seats.get().collection}
    group, person, document = (objects[name].pk for name in ("groups", "people", "documents"))
    source = f"version:{objects['gold'].pk}"
    common = {"group": group, "run": objects["runs"].pk, "source": source, "gold": source}
    queries = [
        common | {"kind": "document", "member": document, "peers": f"group:{group}"},
        {"kind": "person", "member": person, "peers": f"picked:{person}", "person": person},
    ]
    collection.published = False
    collection.save()
    for call in (call for call in calls if "/collections/" in call.pattern):
        for query in queries:
            assert SECRET not in strangers[1].send(call, theirs, query)[1], call.pattern
