"""The site's sentence encoder: fetched by a worker, stored, and loaded by whoever needs it."""

from corpus.jobs.steps import report_progress
from corpus.models import Job
from groups.models import StoredEncoder
from groups.search.fetching import encoder_name, fetch_encoder
from groups.search.segment import Encodes
from groups.store.memory import remembered


def encoder_version() -> str:
    """Empty until the encoder has been fetched."""
    stored = StoredEncoder.objects.filter(name=encoder_name())
    return stored.values_list("version", flat=True).first() or ""


def load_encoder(version: str) -> Encodes:
    def load() -> Encodes:
        from groups.search.encoder import Encoder

        return Encoder.from_bytes(StoredEncoder.objects.filter(version=version)[0].data)

    return remembered("encoder", load, version)


def store_encoder(job: Job) -> None:
    from groups.search.encoder import Encoder, pack_encoder, version_of

    name = encoder_name()
    packed = pack_encoder(fetch_encoder(name, lambda *done: report_progress(job, *done)))
    # A model that cannot run should fail this job once, rather than fail on every paper.
    Encoder.from_bytes(packed).encode(name)
    fields = {"version": version_of(packed), "data": packed}
    StoredEncoder.objects.defer("data").get_or_create(name=name, defaults=fields)
