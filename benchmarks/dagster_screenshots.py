"""The pictures of Dagster in docs/images/, taken of the demo project under `tht up`."""

import shutil
import tempfile
from base64 import b64encode
from pathlib import Path

from tests.support.browser import chromium
from tests.support.projects import tht
from tests.support.serving import tht_up, wait_for
from thoth_pipeline.project.folder import Project
from thoth_pipeline.review.phases import DONE
from thoth_pipeline.review.sessions.session import list_sessions

IMAGES = Path(__file__).parents[1] / "docs" / "images"
GROUPS = "/locations/thoth_pipeline.assets.definitions/asset-groups"
ASSETS_IN_A_GROUP = 5
MARGIN = 8
BUSY = "{ runsOrError(filter: {statuses: [QUEUED, STARTING, STARTED]}) { ... on Runs { count } } }"


def group_picture(tab, group):
    tab.goto(f"{GROUPS}/{group}/lineage")
    tab.get_by_text("100% filled").nth(ASSETS_IN_A_GROUP - 1).wait_for()
    tab.wait_for_timeout(3000)  # the graph zooms to fit
    boxes = [node.bounding_box() for node in tab.locator("foreignObject").all()]
    left, top = (min(box[axis] for box in boxes) - MARGIN for axis in "xy")
    width = max(box["x"] + box["width"] for box in boxes) + MARGIN - left
    height = max(box["y"] + box["height"] for box in boxes) - top
    clip = {"x": left, "y": top, "width": width, "height": height}
    # The dots of the background would not line up between two pictures.
    return tab.screenshot(clip=clip, style=":has(foreignObject) { background: white !important }")


def take(tab):
    tab.set_viewport_size({"width": 1280, "height": 820})
    tab.goto("/assets/scan?view=partitions&partition=roastery")
    tab.get_by_text("change_count").wait_for()
    tab.screenshot(path=IMAGES / "dagster-scan.png")

    # One group above the other, since ten assets in a row are too small to read.
    tab.set_viewport_size({"width": 2400, "height": 900})
    pictures = [b64encode(group_picture(tab, group)).decode() for group in ("warehouse", "review")]
    images = "".join(f'<img src="data:image/png;base64,{each}">' for each in pictures)
    tab.goto("about:blank")
    tab.set_content(f'<main style="display: inline-grid; justify-items: center">{images}</main>')
    tab.locator("main").screenshot(path=IMAGES / "dagster-graph.png")


def main():
    with tempfile.TemporaryDirectory() as scratch:
        tht(scratch, "demo")
        project = Project.load(Path(scratch) / "demo")
        for session in list_sessions(project):
            if session.state().phase != DONE:  # it would leave three assets half filled
                shutil.rmtree(session.folder)
        with tht_up(project) as up, chromium() as browser:
            tab = browser.new_page(base_url=up.dagster)
            tab.set_default_timeout(120_000)
            tab.wait_for_timeout(20_000)  # for the sensors' first ticks, which launch runs
            wait_for(lambda: up.graphql(BUSY)["runsOrError"]["count"] == 0, "the runs", interval=1)
            take(tab)


if __name__ == "__main__":
    main()
