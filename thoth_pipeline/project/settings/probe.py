"""`connections.<name>.probe`: the limits on SQL that people and assistants send."""

from pydantic import PositiveFloat, PositiveInt

from thoth_pipeline.project.documents import Document, Names


class ProbeSettings(Document):
    timeout: PositiveFloat = 30
    """Seconds after which a probe is cancelled on the server."""
    answer_timeout: PositiveFloat = 3600
    """The same for a CTE test and for the query that writes a datamart."""
    allowed_functions: Names = ()
    """User-defined functions that you know to have no side effects."""
    mask_personal: bool = True
    """Hide values that come from a personal column. The built-in assistant always does."""
    max_cell_length: PositiveInt = 4000
    """Characters after which a probe's cell is cut."""
    max_bytes: PositiveInt = 2_000_000
    """The size at which a probe stops fetching rows."""
