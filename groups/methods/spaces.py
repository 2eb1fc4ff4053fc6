"""Each set of peers keeps its latest phrase space, so that moving alpha counts nothing again."""

from weakref import WeakKeyDictionary

from groups.engine.peers import Peers
from groups.hierarchy.space import PhraseSpace
from groups.methods.base import Background

_latest: WeakKeyDictionary[Peers, tuple[int, PhraseSpace]] = WeakKeyDictionary()


def space_of(peers: Peers, background: Background, seed: int) -> PhraseSpace:
    assert background.hierarchy is not None
    latest_seed, space = _latest.get(peers, (None, None))
    if space is None or latest_seed != seed or space.model is not background.hierarchy:
        space = PhraseSpace(peers.pool, background.hierarchy, seed)
        _latest[peers] = seed, space
    return space
