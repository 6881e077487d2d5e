"""`connections.<name>.budget`: what a scan or a probe may cost where queries are paid for."""

from thoth_pipeline.project.documents import Document


class BudgetSettings(Document):
    pass
