"""In a patient's records, what was found or written is withheld until shown harmless.

No list has every word of medicine: `tobacco`, `assessment` and `bps` are all findings.
"""

from thoth_pipeline.privacy.detection.candidate import Candidate, Finding
from thoth_pipeline.privacy.detection.identifying import is_name, names_people
from thoth_pipeline.privacy.detection.subjects import KEY_WORDS
from thoth_pipeline.privacy.detection.vocabulary import WORDS, mentions

HEALTH = Finding("health")
SENTENCE_WORDS = 3
_PAPERWORK = (WORDS["things"] | WORDS["events"]) - WORDS["visits"] - WORDS["clinical"] - {"form"}
_PLACES = WORDS["places of care"]
_NO_FINDINGS = KEY_WORDS | WORDS["lists"] | WORDS["not results"]


def judge_clinical(each: Candidate) -> Finding:
    subject = each.subject
    if each.is_key or each.is_time:
        return Finding()
    if each.says(WORDS["body"]) and not each.is_harmless:
        return HEALTH
    if each.says({"reason"}) and subject.is_named(WORDS["visits"]):
        return HEALTH
    is_of_findings = subject.is_named(WORDS["clinical"]) and not subject.is_headed_by(_PLACES)
    if is_of_findings and not each.says(WORDS["not results"]):
        if each.says(WORDS["results"]):
            is_result = not each.is_harmless or each.words[-1] in WORDS["results"]
            return HEALTH if is_result else Finding()
        # `conditions.code` is the finding. Beside a `value`, it only says what was measured.
        if WORDS["descriptions"].issuperset(each.words):
            return Finding() if each.is_beside_a_value else HEALTH
        if each.is_measured or each.statistics.free_text:
            return HEALTH
    is_finding = not subject.is_people and _may_be_finding(each)
    return Finding("health", doubtful=True) if is_finding else Finding()


def _may_be_finding(each: Candidate) -> bool:
    subject = each.subject
    if subject.is_list or subject.is_headed_by(_PAPERWORK):
        return False
    if each.words == ("title",) and not each.is_beside_a_value:  # as in a list of problems
        return True
    if each.says(_NO_FINDINGS) or WORDS["visits"].issuperset(each.words):
        return False
    if not each.is_text:
        is_bill = any(mentions(column.name, WORDS["prices"]) for column in subject.table.columns)
        return each.is_measured and not is_bill and not each.says(WORDS["quantities"] - {"score"})
    if each.statistics.free_text:
        return True
    if is_name(each.column.name) or names_people(each.column.name) or each.says(WORDS["keys"]):
        return False
    # `plan` may be a category, or what the doctor wrote.
    is_prose = len(" ".join(each.values).split()) >= SENTENCE_WORDS * len(each.values)
    return not each.is_harmless or (is_prose and not each.says(WORDS["places of care"]))
