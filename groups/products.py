"""What is derived from analyses and people. `corpus.pipeline` builds it."""

from corpus.pipeline import DOCUMENTS, PEOPLE, SHIPPED_MODELS, Immediate
from extraction.results import KEYPHRASES
from groups import expert_index, origins, refresh, upgrades

PRODUCTS = [
    Immediate(needs=[KEYPHRASES], build=lambda c, _: refresh.refresh_peers(c)),
    Immediate(needs=[PEOPLE], build=lambda c, _: refresh.on_people_changed(c)),
    Immediate(needs=[PEOPLE], build=lambda c, _: origins.sync_departments(c)),
    Immediate(needs=[PEOPLE], build=lambda c, _: expert_index.on_people_changed(c)),
    Immediate(
        needs=[DOCUMENTS], build=lambda c, _: c.people.exists() and expert_index.refresh_index(c)
    ),
    Immediate(needs=[SHIPPED_MODELS], build=lambda c, _: upgrades.catch_up(c)),
]
