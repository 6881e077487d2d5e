"""`${NAME}` in a setting: how secrets stay out of thoth.yaml."""

import os
import re
from pathlib import Path

from thoth_pipeline.project.errors import Refused

VARIABLE = re.compile(r"\$\{(\w+)\}")


def expand(text: str, root: Path) -> str:
    """Fill in variables from the environment, or else from the project's `.env`."""

    def value(match: re.Match[str]) -> str:
        from dotenv import dotenv_values

        name = match[1]
        found = os.environ.get(name)
        if found is None:
            found = dotenv_values(root / ".env", interpolate=False, encoding="utf-8-sig").get(name)
        if found is None:
            raise Refused(
                f"thoth.yaml uses ${{{name}}}, which is not set in the environment or .env."
            )
        return found

    return VARIABLE.sub(value, text)
