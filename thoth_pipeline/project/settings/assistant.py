"""`assistant`: the model that drives a session. Without one, nothing is sent to any model."""

from thoth_pipeline.project.documents import Document


class AssistantSettings(Document):
    pass
