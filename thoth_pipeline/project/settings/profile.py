"""`connections.<name>.profile`: how much a scan reads, and how gently."""

from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt

from thoth_pipeline.project.documents import Document


class ProfileSettings(Document):
    sample_rows: PositiveInt = 50_000
    """Rows sampled from a table. A smaller table is read whole, and its figures are exact."""
    seed: int = 0
    """Seeds the sample, so that the same data gives the same profile."""
    views: bool = False
    """Also read views. Off by default, because reading a view runs its query."""
    max_age_days: NonNegativeFloat = 7
    """A table that has not changed is read again once its figures are this old. 0 reads all."""
    concurrency: PositiveInt = 4
    """The most queries that one scan has running on the warehouse at once."""
    statement_timeout: PositiveFloat = 600
    """Seconds after which one query of a scan is cancelled."""
    lock_timeout: PositiveFloat = 5
    """Seconds to wait for a lock that someone else holds."""
