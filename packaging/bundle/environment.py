"""The environment that Voxwatch was built in, and which of its packages each file came from."""

import json
import os
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path


class Refusal(Exception):
    """Something that the user can mend. It is shown without a trace."""


def tool(name: str) -> Path:
    """One of the environment's programs, which lie beside its Python."""
    return Path(sys.executable).parent / name


def output_of(*command: str | Path) -> str:
    return subprocess.run(
        command, check=True, stdout=subprocess.PIPE, text=True, env=os.environ | {"LC_ALL": "C"}
    ).stdout


@dataclass(frozen=True, eq=False)
class Package:
    name: str
    version: str
    build: str
    licence: str  # an SPDX expression
    unpacked: Path  # in conda's cache, which alone holds its recipe and most licences' texts
    files: tuple[str, ...]


class Environment:
    def __init__(self, folder: str) -> None:
        self.folder = Path(folder)
        self.packages: dict[str, Package] = {}
        self._owners: dict[str, Package] = {}
        for path in (self.folder / "conda-meta").glob("*.json"):
            record = json.loads(path.read_bytes())
            package = Package(
                record["name"],
                record["version"],
                record["build"],
                record.get("license", ""),
                Path(record.get("extracted_package_dir") or "/nonexistent"),
                tuple(record["files"]),
            )
            self.packages[package.name] = package
            self._owners.update(dict.fromkeys(package.files, package))

    def owner(self, file: Path) -> Package:
        return self._owners[str(file.resolve().relative_to(self.folder))]

    def matching(self, patterns: Iterable[str]) -> list[Path]:
        """Each pattern must match, so that a file which a new version has moved is missed now, and not by a user."""
        found = []
        for pattern in patterns:
            files = sorted(self.folder.glob(pattern))
            if not files:
                raise Refusal(f"The environment {self.folder} has no {pattern}.")
            found += files
        return found
