"""The names of signed answers. They stand in thoth.yaml, beside where each is published."""

from thoth_pipeline.project.config import Config
from thoth_pipeline.project.documents import parse_yaml, validate
from thoth_pipeline.project.errors import Refused, UnknownName
from thoth_pipeline.project.files import locked, read_text, write_atomically
from thoth_pipeline.project.folder import Project
from thoth_pipeline.review.phases import DONE
from thoth_pipeline.review.sessions.session import Session, open_session
from thoth_pipeline.text.spelling import closest


def session_named(project: Project, name: str) -> Session:
    answers = project.config.answers
    if name not in answers:
        raise UnknownName("answer", name, closest(name, answers))
    return open_session(project, answers[name].session)


def name_of(project: Project, session_id: str) -> str | None:
    return next((n for n, a in project.config.answers.items() if a.session == session_id), None)


def name_answer(session: Session, name: str) -> None:
    """Add a name. Moving one would change what a published table means, so that takes an edit."""
    from thoth_pipeline.knowledge_store.rewriting import Draft, quoted  # only writers need ruamel

    if (phase := session.state().phase) != DONE:
        raise Refused(f"Only a signed answer gets a name, and this session is in {phase}.")
    path, name = session.project.config_path, name.strip()
    with locked(session.project.lock_path("config")):
        project = Project.load(path)
        if (own := name_of(project, session.id)) == name:
            return
        if own:
            raise Refused(f"This answer is named {own}. To rename it, edit {path.name}.")
        if taken := project.config.answers.get(name):
            raise Refused(f"{name} is the answer of session {taken.session}. Choose another name.")
        validate(Config, {"answers": {name: {"session": session.id}}}, "The name cannot be used")
        draft = Draft(read_text(path))
        key = next((k for k in draft.fields if str(k).casefold() == "answers"), "answers")
        if not draft.fields.get(key):
            draft.fields[key] = {}
        draft.fields[key][quoted(name)] = quoted({"session": session.id})
        validate(Config, parse_yaml(draft.text(), str(path)), str(path))
        write_atomically(path, draft.text())
