"""Every page in Chromium: axe-core finds nothing serious, and the console stays empty."""

from pathlib import Path

from django.core.files.uploadedfile import SimpleUploadedFile

from corpus.imports.stages import begin_import
from corpus.models import Role
from corpus.team import invite
from tests.access.calls import page_calls
from tests.access.world import build_world
from tests.factories import run_jobs

AXE = Path(__file__).parent / "axe-core" / "axe.min.js"
CHECK = """async () => {
  const { violations } = await axe.run({ resultTypes: ["violations"], preload: false });
  const faults = violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)}`);
  if (document.documentElement.scrollWidth > innerWidth) faults.push("wider than the window");
  return faults;
}"""
LIGHT_DESKTOP = {"color_scheme": "light", "viewport": {"width": 1280, "height": 800}}
COLOURFUL = ("collections", "documents", "people", "groups", "items", "reports")
DARK_PHONE = {"color_scheme": "dark", "viewport": {"width": 375, "height": 700}}


def routes_with_pages(client, objects):
    urls = {call.url(objects) for call in page_calls() if call.method == "GET"}
    for url in sorted(urls):
        response = client.get(url)
        if response.status_code == 200 and b"<!doctype html>" in response.getvalue():
            yield url


def pages_with_choices(collection, manager, objects):
    """What the bare routes do not show."""
    table = SimpleUploadedFile("a.csv", b"title,abstract,room\nTides,The moon pulls the sea.,12\n")
    preview = begin_import(collection, [table], manager)
    run_jobs()
    here = collection.get_absolute_url()
    choices = f"member={objects['documents'].pk}&group={objects['groups'].pk}&group=everyone"
    return [
        preview.get_absolute_url(),
        f"{here}compare/?{choices}&why=networks",
        f"{here}compare/within/?{choices}",
        f"{here}experts/?q=neural+networks",
        f"{here}phrase/?text=neural+networks",
        "/api/v1/docs",
    ]


def walk(page, urls):
    faults = []
    page.add_init_script(path=AXE)
    page.on("console", lambda message: faults.append(f"{page.url}: {message.text}"))
    for url in urls:
        assert page.goto(url).ok, url
        faults.extend([f"{url}: {fault}" for fault in page.evaluate(CHECK)])
    return faults


def test_no_page_has_a_serious_fault(collection, manager, browse, client_of):
    annotator, objects = build_world(collection, manager)
    manager.is_superuser = True
    manager.save()
    urls = list(routes_with_pages(client_of(manager), objects))
    assert len(urls) > 55
    urls += pages_with_choices(collection, manager, objects)
    workbench = objects["annotations"].get_absolute_url()
    visits = [
        (manager, DARK_PHONE, urls),
        (manager, LIGHT_DESKTOP, ["/", *(objects[name].get_absolute_url() for name in COLOURFUL)]),
        (annotator, LIGHT_DESKTOP, [workbench]),
        (None, LIGHT_DESKTOP, ["/login/", invite(collection, Role.VIEWER, manager)]),
    ]
    faults = [fault for user, look, urls in visits for fault in walk(browse(user, **look), urls)]
    assert not faults, "\n".join(faults)
