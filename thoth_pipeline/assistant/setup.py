"""Connecting an MCP client: its settings, the skills and the hook, beside what is there already."""

import json
import shlex
import sysconfig
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar

import tomlkit
from tomlkit.exceptions import TOMLKitError

from thoth_pipeline.assistant.clients import CLIENTS, Client, Hook, Limits
from thoth_pipeline.project.documents import parse_json
from thoth_pipeline.project.environment import VARIABLE, saved_variables
from thoth_pipeline.project.errors import Refused, UnknownName
from thoth_pipeline.project.files import read_text, write_atomically
from thoth_pipeline.project.folder import Project
from thoth_pipeline.skills.loader import load_skills

HOOK_WORDS = ("assistant", "hook", "--config")

T = TypeVar("T")


def client_named(name: str) -> Client:
    if name.lower() not in CLIENTS:
        raise UnknownName("client", name, list(CLIENTS))
    return CLIENTS[name.lower()]


def unsaved_variables(project: Project) -> list[str]:
    """Those that the connections need and the project's `.env` lacks."""
    urls = " ".join(each.settings.url.get_secret_value() for each in project.connections.values())
    return sorted(set(VARIABLE.findall(urls)) - saved_variables(project.root).keys())


def set_up(
    project: Project, client_name: str, connections: Sequence[str] = (), *, explore: bool = False
) -> list[Path]:
    """The files that changed. None does unless every existing one could be read."""
    client = client_named(client_name)
    path = project.root / client.servers_file
    settings = {path: _read_settings(path)}
    limits = Limits(tuple(project.connection(name).name for name in connections), explore)
    _add_server(settings[path], path, project, client, limits)
    if client.hook:
        path = project.root / client.hook.file
        _add_hook(settings.setdefault(path, _read_settings(path)), path, project, client.hook)
    files = {path: _text(each) for path, each in settings.items()}
    for skill in load_skills().values() if client.skills_dir else ():
        path = project.root / str(client.skills_dir) / skill.name / "SKILL.md"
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
    if path.suffix == ".toml":
        try:
            return tomlkit.parse(f"{text}\n".lstrip())  # it keeps comments and order
        except TOMLKitError as error:
            raise Refused(f"{path} is not valid TOML: {error}. Nothing was changed.") from None
    settings = parse_json(text or "{}", str(path))
    if not isinstance(settings, dict):
        raise Refused(f"{path} is not a JSON object. Nothing was changed.")
    return settings


def _text(settings: dict[str, Any]) -> str:
    if isinstance(settings, tomlkit.TOMLDocument):
        return settings.as_string()
    return json.dumps(settings, indent=2, ensure_ascii=False) + "\n"


def _section(parent: dict[str, Any], key: str, kind: type[T], path: Path) -> T:
    parent.setdefault(key, kind())
    section = parent[key]
    if not isinstance(section, kind):
        shape = "a list" if kind is list else "an object"
        raise Refused(f"In {path}, {key!r} is not {shape}. Nothing was changed.")
    return section


def _add_server(
    settings: dict[str, Any],
    path: Path,
    project: Project,
    client: Client,
    asked: Limits,
) -> None:
    server = _section(_section(settings, client.servers_key, dict, path), "thoth", dict, path)
    earlier = Limits.among(_section(server, "args", list, path))
    # Running the set-up again must not widen what the client may reach.
    limits = Limits(asked.connections or earlier.connections, asked.explore or earlier.explore)
    arguments = ["mcp", "--config", str(project.config_path), *limits.arguments]
    server.update(command=_tht(), args=arguments)
    if client.needs_type:
        server["type"] = "stdio"
    for name in unsaved_variables(project):
        if client.variable_syntax:
            _section(server, "env", dict, path).setdefault(
                name, client.variable_syntax.format(name)
            )
        elif client.variables_key:
            listed = _section(server, client.variables_key, list, path)
            listed.extend({name}.difference(map(str, listed)))


def _add_hook(settings: dict[str, Any], path: Path, project: Project, hook: Hook) -> None:
    groups = _section(_section(settings, "hooks", dict, path), hook.event, list, path)
    command = shlex.join([_tht(), *HOOK_WORDS, str(project.config_path)])
    ours = [
        (group, entry)
        for group in groups
        if isinstance(group, dict)
        for entry in group.get("hooks") or ()
        if isinstance(entry, dict) and shlex.join(HOOK_WORDS) in str(entry.get("command"))
    ]
    for group, entry in ours:
        entry["command"] = command
        if len(group["hooks"]) == 1:  # the others keep the tools that their owner chose
            group["matcher"] = hook.tools
    if not ours:
        groups.append({"matcher": hook.tools, "hooks": [{"type": "command", "command": command}]})
