"""Where each MCP client keeps its settings, and what it calls things."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

from platformdirs import user_config_path


@dataclass(frozen=True)
class Limits:
    """What `tht mcp` is limited to. With no connections, it has them all."""

    connections: tuple[str, ...] = ()
    explore: bool = False

    @classmethod
    def among(cls, arguments: Sequence[object]) -> Self:
        words = [part for each in arguments for part in str(each).split("=", 1)]
        named = (word for before, word in pairwise(words) if before == "--connection")
        return cls(tuple(named), "--explore" in words)

    @property
    def arguments(self) -> list[str]:
        return [f"--connection={name}" for name in self.connections] + ["--explore"] * self.explore


@dataclass(frozen=True)
class Hook:
    file: str
    event: str
    tools: str


@dataclass(frozen=True)
class Client:
    """Paths start from the project folder, unless they are absolute."""

    servers_file: str
    skills_dir: str | None
    hook: Hook | None = None
    servers_key: str = "mcpServers"
    needs_type: bool = False
    variable_syntax: str | None = None
    """How an entry's `env` refers to a variable of the client's own environment."""
    variables_key: str | None = None
    """Where an entry lists such variables by name."""
    passes_environment: bool = False


CLIENTS = {
    "claude": Client(
        ".mcp.json",
        ".claude/skills",
        Hook(
            ".claude/settings.json",
            "PreToolUse",
            "Bash|Edit|Grep|MultiEdit|NotebookEdit|Read|Write",
        ),
        passes_environment=True,
    ),
    "claude-desktop": Client(
        str(user_config_path("Claude", False, roaming=True) / "claude_desktop_config.json"), None
    ),
    "codex": Client(
        ".codex/config.toml", ".agents/skills", servers_key="mcp_servers", variables_key="env_vars"
    ),
    "cursor": Client(".cursor/mcp.json", ".cursor/skills", variable_syntax="${{env:{}}}"),
    # It hides variables named like PASSWORD, TOKEN or KEY from a server, unless `env` names them.
    "gemini": Client(
        ".gemini/settings.json",
        ".gemini/skills",
        Hook(
            ".gemini/settings.json", "BeforeTool", "read_file|replace|run_shell_command|write_file"
        ),
        variable_syntax="${{{}}}",
    ),
    "vscode": Client(
        ".vscode/mcp.json",
        ".github/skills",
        servers_key="servers",
        needs_type=True,
        variable_syntax="${{env:{}}}",
    ),
}
