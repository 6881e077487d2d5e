"""When something runs. A mistake is named here, or it would keep Dagster from loading at all."""

import re
from typing import Annotated

from pydantic import AfterValidator

CRON_FIELDS = (
    ("minute", range(60), ""),
    ("hour", range(24), ""),
    ("day", range(1, 32), "l"),
    ("month", range(1, 13), "jan feb mar apr may jun jul aug sep oct nov dec"),
    ("weekday", range(8), "sun mon tue wed thu fri sat"),
)
CRON_SHORTHANDS = ("@hourly", "@daily", "@midnight", "@weekly", "@monthly", "@yearly", "@annually")
CRON_TERM = re.compile(r"(?:\*|(\w+)(?:-(\w+))?)(?:[/#][1-9]\d?)?", re.ASCII)


def _check_cron(line: str) -> str:
    fields = line.lower().split()
    if " ".join(fields) in CRON_SHORTHANDS:
        return fields[0]
    if len(fields) != len(CRON_FIELDS):
        raise ValueError("write a cron line of five fields, such as '0 2 * * *'")
    for field, (what, numbers, names) in zip(fields, CRON_FIELDS, strict=True):
        for term in field.split(","):
            match = CRON_TERM.fullmatch(term)
            if not match or not all(
                int(end) in numbers if end.isdigit() else end in names.split()
                for end in filter(None, match.groups())
            ):
                raise ValueError(f"{term!r} is no {what} of a cron line")
    return " ".join(fields)


def _check_time_zone(name: str) -> str:
    from zoneinfo import ZoneInfo  # most files name none

    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError(f"{name!r} is not a time zone such as Europe/Rome") from None
    return name


Cron = Annotated[str, AfterValidator(_check_cron)]
TimeZone = Annotated[str, AfterValidator(_check_time_zone)]
