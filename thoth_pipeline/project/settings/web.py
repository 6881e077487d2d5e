"""`web`: who may use the review page."""

from thoth_pipeline.project.documents import Document


class WebSettings(Document):
    pass
