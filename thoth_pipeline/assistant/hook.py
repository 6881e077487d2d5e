"""What a client's shell and editor may not do. It reads commands as text, so it is no sandbox."""

import re
import shlex
from collections.abc import Iterator, Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any

from thoth_pipeline.assistant.clients import CLIENTS, Limits
from thoth_pipeline.assistant.reach import Closed, unreadable_and_unwritable
from thoth_pipeline.project.documents import parse_json
from thoth_pipeline.project.files import read_text
from thoth_pipeline.project.folder import Project

READING_TOOLS = ("Grep", "Read", "read_file")
# What neither decides, nor discloses, nor passes for a person's words. A new command is refused
# until it is listed.
HARMLESS_COMMANDS = {
    "describe",
    "doctor",
    "lineage",
    "link",
    "mcp",
    "scan",
    "search",
    "sql",
    "tool",
}
HARMLESS_SUBCOMMANDS = {
    "cte": ("list", "next", "test"),
    "decision": ("list",),
    "habits": ("list",),
    "joins": ("list",),
    "knowledge": ("check", "import", "unmapped"),
    "memory": ("list",),
    "privacy": ("list",),
    "schema": ("columns", "diff", "introspect", "render"),
    "session": ("check", "list", "new", "show"),
    "sl": ("list", "query", "read", "validate"),
    "wiki": ("list", "read", "search"),
}
READERS = {"cat", "cd", "diff", "echo", "grep", "head", "jq", "ls", "rg", "tail", "tht", "wc"}
GIT_READERS = {"add", "blame", "commit", "diff", "log", "show", "status"}
_THT_CALL = re.compile(r"\btht(?: --)* ([a-z]+)(?: ([\w-]+))?")
_LIBRARY_CALL = re.compile(r"\b(import|from|-m) +thoth_pipeline\b")
_WORD = re.compile(r"[^\s'\"`;|&<>(),=]+")
_SEPARATORS = "();|&\n`"


def objection(request: Mapping[str, Any], project: Project) -> str | None:
    """Why the tool call in a client's hook request must not run, if so."""
    given, tool = request["tool_input"], request.get("tool_name")
    limits = _limits_of_client(project, tool)
    unreadable, unwritable = unreadable_and_unwritable(project, limits)
    cwd = Path(request.get("cwd") or project.root) / (given.get("dir_path") or "")
    if command := given.get("command"):
        reason = _command_objection(command, limits)
        return reason or _shell_objection(command, cwd, unreadable, unwritable)
    path = given.get("file_path") or given.get("notebook_path") or given.get("path")
    closed = unreadable if tool in READING_TOOLS else unwritable
    return _path_objection(path) if path and closed.holds(cwd / path) else None


def _limits_of_client(project: Project, tool: str | None) -> Limits:
    """From the server entry of the client that has such a tool, so that the two always agree."""
    for client in CLIENTS.values():
        path = project.root / client.servers_file
        if client.hook and tool in client.hook.tools.split("|") and path.exists():
            servers = parse_json(read_text(path), str(path)).get(client.servers_key, {})
            return Limits.among(servers.get("thoth", {}).get("args", ()))
    return Limits()


def _command_objection(command: str, limits: Limits) -> str | None:
    plain = " ".join(re.sub(r"[\\'\",\[\]]", "", command).split())
    for name, subcommand in _THT_CALL.findall(plain):
        if subcommand == "--help":
            continue
        if limits.arguments:
            return f"`tht` would get past {' '.join(limits.arguments)}. Use Thoth's tools instead."
        if name not in HARMLESS_COMMANDS and subcommand not in HARMLESS_SUBCOMMANDS.get(name, ()):
            return f"`tht {name}` is the reviewer's. Use Thoth's tools instead."
    if _LIBRARY_CALL.search(plain):
        return "Use Thoth through its tools, which cannot record a decision, not through Python."
    return None


def _shell_objection(command: str, cwd: Path, unreadable: Closed, unwritable: Closed) -> str | None:
    folders = [cwd]
    for words in _simple_commands(command):
        read = () if words[0] == "ls" else words
        for closed, paths in ((unreadable, read), (unwritable, _written_by(words))):
            for path in paths:
                if any(closed.holds(_from(folder, path)) for folder in folders):
                    return _path_objection(path)
        if words[0] == "cd":
            folders += [_from(folders[-1], word) for word in words[1:]]
    return None


def _from(folder: Path, word: str) -> Path:
    return Path.home() / word[2:] if word.startswith("~/") else folder / word


def _simple_commands(command: str) -> Iterator[list[str]]:
    lexer = shlex.shlex(
        command.replace("\\\n", " "), posix=True, punctuation_chars=_SEPARATORS + "<>"
    )
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t\r", True, ""
    try:
        tokens = list(lexer)
    except ValueError:  # an odd quote, as in a here-document: any word may be written to
        tokens = ["sh", command]
    words: list[str] = []
    for token in [*tokens, ";"]:
        if token.strip(_SEPARATORS):
            words.append(token)
        elif words:
            yield words
            words = []


def _written_by(words: list[str]) -> list[str]:
    """A program that is not known to only read may write to any path that it mentions."""
    if words[0] in READERS or (words[0] == "git" and GIT_READERS.intersection(words[1:2])):
        return [word for before, word in pairwise(words) if ">" in before]
    # Within a quoted script, only what looks like a path: `FROM sessions` is none.
    return [
        part
        for word in words
        for part in _WORD.findall(word)
        if part == word or "/" in part or "." in part
    ]


def _path_objection(path: str) -> str:
    return f"{path} is closed to assistants. Use Thoth's tools instead."
