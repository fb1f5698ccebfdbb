"""Makes an installation, or packages, of what is built. For the environment's Python: see packaging/distribute."""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path

from environment import Environment, Refusal
from install import install
from layout import ROOT
from packages import make_packages


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./run")
    commands = parser.add_subparsers(dest="command", required=True)
    installing = commands.add_parser(
        "install",
        description="Installs a copy that works without the checkout.",
        epilog="Example: ./run install ~/.local",
    )
    installing.add_argument("folder", metavar="PREFIX")
    packaging = commands.add_parser(
        "package",
        description="Makes a relocatable archive and a .deb.",
        epilog="Example: ./run package build/packages --node",
    )
    packaging.add_argument("folder", metavar="FOLDER")
    packaging.add_argument("--quick", action="store_true", help="compress lightly, with zstd, in place of xz")
    for command in [installing, packaging]:
        command.add_argument("--node", action="store_true", help="leave out the console and the calibrator")
        command.add_argument("--built", metavar="BUILD", type=Path, help="take what this build folder holds, as it is")
    arguments = parser.parse_args()
    if not arguments.folder:
        parser.error("the folder's name is empty")
    return arguments


def require_writable(folder: Path) -> None:
    nearest = next(path for path in [folder, *folder.parents] if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise Refusal(
            f"{nearest} is not a folder that you can write in. For the whole system, "
            "install the .deb that ./run package makes."
        )


def main() -> None:
    arguments = parse()
    folder = Path(arguments.folder).resolve()
    require_writable(folder)
    if not arguments.built:
        targets = ["voxwatch", "voxwatch_shared"] + (
            [] if arguments.node else ["voxwatch-calibrate", "voxwatch-console"]
        )
        subprocess.run([ROOT / "packaging/build", *targets], check=True, stdin=subprocess.DEVNULL, stdout=sys.stderr)
    build = (arguments.built or ROOT / "build").resolve()
    environment = Environment(sys.prefix)
    os.umask(0o022)  # a service's user must read it
    if arguments.command == "install":
        install(folder, build, environment, arguments.node)
        return
    print(*make_packages(folder, build, environment, arguments.node, arguments.quick), sep="\n")
    if not shutil.which("dpkg-deb"):
        print("There is no dpkg-deb here, so no .deb was made.", file=sys.stderr)


try:
    main()
except Refusal as refusal:
    print(refusal, file=sys.stderr)
    sys.exit(2)
except (OSError, subprocess.CalledProcessError) as error:
    sys.exit(str(error))
except KeyboardInterrupt:
    sys.exit(130)
