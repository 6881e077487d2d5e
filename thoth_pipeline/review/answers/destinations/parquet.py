"""A Parquet file in a folder or on S3. It is written under a hidden name, and then moved."""

import os
import re
import secrets
import tempfile
from abc import abstractmethod
from contextlib import suppress
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow import fs

from thoth_pipeline.project.environment import expand
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.project.files import staged
from thoth_pipeline.project.git import keep_file_out_of_git
from thoth_pipeline.review.answers.destinations.base import (
    Destination,
    Publication,
)
from thoth_pipeline.review.answers.exports import export_parquet

STAMP_KEY = b"thoth.published"
NO_METADATA_SERVICE = "AWS_EC2_METADATA_DISABLED"


def _stamp_of(files: Any, path: str) -> str | None:
    """Empty if it has none, and None if nothing is there."""
    if (kind := files.get_file_info(path).type) == fs.FileType.NotFound:
        return None
    stamp = b""
    if kind == fs.FileType.File:
        with suppress(pa.ArrowInvalid), files.open_input_file(path) as file:  # not Parquet
            stamp = (pq.read_metadata(file).metadata or {}).get(STAMP_KEY, b"")
    return stamp.decode(errors="replace")


class _File(Destination):
    @abstractmethod
    def _opened(self) -> tuple[Any, str]:
        """The file system, and the folder in it."""

    def comments(self) -> dict[str, str]:
        (files, folder), found = self._opened(), {}
        try:
            listed = files.get_file_info(fs.FileSelector(folder, allow_not_found=True))
        except pa.ArrowInvalid as error:
            raise Refused(f"{folder} cannot be listed: {error}") from None
        for each in listed:
            if each.extension == "parquet" and not each.base_name.startswith("."):  # no draft
                with suppress(OSError):  # somebody else's, which Thoth may not read
                    found[Path(each.base_name).stem] = _stamp_of(files, each.path) or ""
        return found

    def comment_at(self, name: str) -> str | None:
        files, folder = self._opened()
        return _stamp_of(files, f"{folder}/{name}.parquet")

    @property
    def _folder(self) -> str:
        """The destination's URL, without `file://` or `s3://`."""
        return self._expanded(self.settings.url.get_secret_value()).split("://", 1)[-1]

    def _expanded(self, text: str) -> str:
        return expand(text, self.project.root).strip()

    def _require_free(self, files: Any, path: str, location: str, publication: Publication) -> None:
        if (stamp := _stamp_of(files, path)) is not None:
            self.require_own(location, stamp, publication)

    def _write(self, publication: Publication, path: Path) -> None:
        export_parquet(publication.datamart, path, {STAMP_KEY: publication.stamp.encode()})


class FolderFile(_File):
    @property
    def place(self) -> str:
        return str(Path(self._opened()[1]).resolve())

    def _opened(self) -> tuple[Any, str]:
        return fs.LocalFileSystem(), str(self.project.root / Path(self._folder).expanduser())

    def replace(self, publication: Publication) -> str:
        files, folder = self._opened()
        path = Path(folder, f"{publication.name}.parquet")
        self.require_writable(path)
        with staged(path) as draft:
            self._write(publication, draft)
            self._require_free(files, str(path), str(path), publication)
            keep_file_out_of_git(path)
        return str(path)


class S3Object(_File):
    @property
    def place(self) -> str:
        server = re.sub(".*[/@]", "", self._expanded(self.settings.endpoint or "").rstrip("/"))
        return f"s3://{self._folder.strip('/')} on {server or 'Amazon'}"

    def _opened(self) -> tuple[Any, str]:
        return self._connect(), self._folder.strip("/")

    def replace(self, publication: Publication) -> str:
        files, folder = self._opened()
        path = f"{folder}/{publication.name}.parquet"
        draft = f"{folder}/.{publication.name}.{secrets.token_hex(4)}.tmp"
        try:
            self._require_free(files, path, f"s3://{path}", publication)
            # Not straight to its place: Arrow completes an upload that broke off half way.
            with tempfile.TemporaryDirectory() as scratch:
                self._write(publication, local := Path(scratch, "answer.parquet"))
                fs.copy_files(str(local), draft, destination_filesystem=files)
            self._require_free(files, path, f"s3://{path}", publication)
            files.move(draft, path)
        except pa.ArrowInvalid as error:
            raise Refused(f"s3://{folder} is not a bucket and a prefix: {error}") from None
        finally:
            with suppress(OSError, pa.ArrowInvalid):
                files.delete_file(draft)
        return f"s3://{path}"

    def _connect(self) -> Any:
        if re.search(":.*@", self._folder):  # every message would show it
            raise Refused("Give S3's key as access_key and secret_key, not in the url.")
        settings = self.settings
        key = self._expanded(settings.access_key or "")
        secret = settings.secret_key and self._expanded(settings.secret_key.get_secret_value())
        if not (key and secret):
            raise Refused(f"The destination {self.name!r} needs an access_key and a secret_key.")
        # Amazon's library may ask the machine's metadata service for a region, even if given one.
        was_set = NO_METADATA_SERVICE in os.environ
        os.environ.setdefault(NO_METADATA_SERVICE, "true")
        try:
            return fs.S3FileSystem(
                access_key=key,
                secret_key=secret,
                region=self._expanded(settings.region),
                endpoint_override=self._expanded(settings.endpoint or "") or None,
                request_timeout=120,
                background_writes=False,  # which would hold the whole file for a slow network
            )
        finally:
            if not was_set:  # a team's own code may rely on that service
                os.environ.pop(NO_METADATA_SERVICE, None)
