"""Installs into a prefix that may hold other software, or an earlier Voxwatch."""

import os
import re
import shutil
import sys
import tempfile
from pathlib import Path

from environment import Environment, Refusal
from layout import FILES, HOME, lay_out

LIST = f"{HOME}/installed-files"


def _name_the_program(draft: Path, program: Path) -> None:
    """Neither a desktop nor systemd looks in every prefix."""
    word = '"' + re.sub(r'(["\\])', r"\\\1", str(program)).replace("%", "%%") + '"'
    desktop_word = re.sub(r"([`$])", r"\\\1", word).replace("\\", "\\\\")
    for pattern, key, value in [
        ("lib/systemd/system/*", "ExecStart=", word),
        ("share/applications/*", "Exec=", desktop_word),
    ]:
        for file in draft.glob(pattern):
            file.write_text(file.read_text().replace(key + "voxwatch", key + value))


def _files_below(folder: Path) -> set[str]:
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir()}


def _move_in(draft: Path, prefix: Path) -> None:
    files = _files_below(draft) | {LIST}
    earlier = set((prefix / LIST).read_text().splitlines()) if (prefix / LIST).exists() else set()
    for file in sorted(files - earlier):
        if os.path.lexists(prefix / file):
            raise Refusal(
                f"{prefix / file} is there already, and ./run install did not put it there. "
                "Remove it, or choose another prefix."
            )
    for folder in {(prefix / file).parent for file in files}:
        folder.mkdir(parents=True, exist_ok=True)
    # Both lists at first, so that an interrupted install can be run again, or removed.
    (prefix / LIST).write_text("".join(f"{file}\n" for file in sorted(files | earlier)))
    for file in files - {LIST}:
        (prefix / file).unlink(missing_ok=True)  # a running program keeps its own
        shutil.move(draft / file, prefix / file)
    for file in earlier - files:
        (prefix / file).unlink(missing_ok=True)
    (prefix / LIST).write_text("".join(f"{file}\n" for file in sorted(files)))


def install(prefix: Path, build: Path, environment: Environment, node: bool) -> None:
    prefix.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".voxwatch-", dir=prefix) as name:
        draft = Path(name)
        missing = lay_out(draft, build, environment, node)
        shutil.copy(FILES / "uninstall", draft / HOME)
        _name_the_program(draft, prefix / "bin/voxwatch")
        _move_in(draft, prefix)
    if missing:
        print(
            f"Conda's cache no longer holds the licences' texts of {len(missing)} packages, so they are only named.",
            file=sys.stderr,
        )
    print(f"Installed {prefix / 'bin/voxwatch'}. To remove it, run {prefix / HOME / 'uninstall'}.", file=sys.stderr)
