"""`linking`: how a question is matched to the catalog."""

from thoth_pipeline.project.documents import Document


class LinkingSettings(Document):
    pass
