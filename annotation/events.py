from annotation.models import Item
from corpus.events import Event

# Somebody finished their work on this item, in a campaign or alone.
item_finished: Event[[Item]] = Event()
