"""The demo's project folder."""

import shutil
from importlib.resources import as_file, files
from pathlib import Path

from thoth_pipeline.demo.warehouse import create_warehouse
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.project.files import staged
from thoth_pipeline.project.folder import CONFIG_NAME, Project

CONNECTION = "roastery"
DATABASE = "roastery.sqlite"


def open_demo(folder: Path) -> Project:
    """Created if it is not there. An earlier demo is kept, with whatever was done in it."""
    if not (folder / DATABASE).exists():
        if set(folder.glob("*")) - set(folder.glob(f".{DATABASE}.*")):
            raise Refused(f"{folder} is not empty, and is not a demo. Name another folder.")
        with staged(folder / DATABASE) as draft:
            create_warehouse(draft)
    if not (folder / CONFIG_NAME).exists():
        with as_file(files(__package__) / "files") as source:
            shutil.copytree(source, folder, copy_function=shutil.copyfile, dirs_exist_ok=True)
    return Project.load(folder)
