"""Connecting an MCP client: its settings, the skills and the hook, beside what is there already."""

import json
import shlex
import sysconfig
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar

from thoth_pipeline.project.documents import parse_json
from thoth_pipeline.project.errors import Refused, UnknownName
from thoth_pipeline.project.files import read_text, write_atomically
from thoth_pipeline.project.folder import Project
from thoth_pipeline.skills.loader import load_skills

HOOK_WORDS = ("assistant", "hook", "--config")

T = TypeVar("T")


@dataclass(frozen=True)
class Client:
    """Where a client keeps a project's settings, and what it calls things."""

    servers_file: str
    hooks_file: str
    skills_dir: str
    hook_event: str
    hooked_tools: str


CLIENTS = {
    "claude": Client(
        ".mcp.json",
        ".claude/settings.json",
        ".claude/skills",
        "PreToolUse",
        "Bash|Edit|MultiEdit|NotebookEdit|Read|Write",
    ),
    "gemini": Client(
        ".gemini/settings.json",
        ".gemini/settings.json",
        ".gemini/skills",
        "BeforeTool",
        "read_file|replace|run_shell_command|write_file",
    ),
}


def set_up(project: Project, client_name: str, connections: Sequence[str] = ()) -> list[Path]:
    """The files that changed. None does unless every existing one could be read."""
    if client_name.lower() not in CLIENTS:
        raise UnknownName("client", client_name, list(CLIENTS))
    client = CLIENTS[client_name.lower()]
    servers_path, hooks_path = project.root / client.servers_file, project.root / client.hooks_file
    settings = {path: _read_settings(path) for path in (servers_path, hooks_path)}
    _add_server(settings[servers_path], servers_path, project, connections)
    _add_hook(settings[hooks_path], hooks_path, project, client)
    files = {
        p: json.dumps(each, indent=2, ensure_ascii=False) + "\n" for p, each in settings.items()
    }
    for skill in load_skills().values():
        path = project.root / client.skills_dir / skill.name / "SKILL.md"
        if path.exists() and (edited := read_text(path)) != skill.file_text:
            files[path.with_suffix(f".{sha256(edited.encode()).hexdigest()[:8]}.bak")] = edited
        files[path] = skill.file_text
    changed = [path for path, text in files.items() if not path.exists() or read_text(path) != text]
    for path in changed:
        write_atomically(path.resolve(), files[path])
    return changed


def _tht() -> str:
    """In full, because a client's PATH rarely holds this environment."""
    return str(Path(sysconfig.get_path("scripts")) / "tht")


def _read_settings(path: Path) -> dict[str, Any]:
    text = read_text(path).strip() if path.exists() else ""
    settings = parse_json(text or "{}", str(path))
    if not isinstance(settings, dict):
        raise Refused(f"{path} is not a JSON object. Nothing was changed.")
    return settings


def _section(parent: dict[str, Any], key: str, kind: type[T], path: Path) -> T:
    section = parent.setdefault(key, kind())
    if not isinstance(section, kind):
        shape = "a list" if kind is list else "an object"
        raise Refused(f"In {path}, {key!r} is not {shape}. Nothing was changed.")
    return section


def _add_server(
    settings: dict[str, Any], path: Path, project: Project, connections: Sequence[str]
) -> None:
    server = _section(_section(settings, "mcpServers", dict, path), "thoth", dict, path)
    earlier = _section(server, "args", list, path)
    # Running the set-up again must not widen what the client may reach.
    scope = [f"--connection={project.connection(name).name}" for name in connections] or [
        word
        for before, word in zip(["", *earlier], earlier, strict=False)
        if before == "--connection" or str(word).startswith("--connection")
    ]
    server.update(command=_tht(), args=["mcp", "--config", str(project.config_path), *scope])


def _add_hook(settings: dict[str, Any], path: Path, project: Project, client: Client) -> None:
    groups = _section(_section(settings, "hooks", dict, path), client.hook_event, list, path)
    command = shlex.join([_tht(), *HOOK_WORDS, str(project.config_path)])
    ours = [
        hook
        for group in groups
        if isinstance(group, dict)
        for hook in group.get("hooks") or ()
        if isinstance(hook, dict) and shlex.join(HOOK_WORDS) in str(hook.get("command"))
    ]
    for hook in ours:
        hook["command"] = command
    if not ours:
        hook = {"type": "command", "command": command}
        groups.append({"matcher": client.hooked_tools, "hooks": [hook]})
