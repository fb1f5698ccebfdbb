"""The archive and the .deb, which hold the same files."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from environment import Environment, Refusal, tool
from layout import FILES, lay_out, version_of

CONTROL = """Package: {name}
Version: {version}
Architecture: amd64
Maintainer: {maintainer}
Installed-Size: {size_kb}
Depends: {depends}
Recommends: {recommends}
Conflicts: {other}
Replaces: {other}
Section: science
Priority: optional
Description: {summary}
 Voxwatch turns many cameras' moving pixels into voxels and 3D tracks, live.
 {holds}
"""
FULL = dict(
    name="voxwatch",
    other="voxwatch-node",
    summary="multi-camera 3D tracker",
    depends="libc6 (>= 2.28), passwd, libgl1, libegl1, libopengl0, fontconfig-config, xkb-data, libx11-data",
    recommends="ca-certificates, bash-completion",
    holds="This package has the command line, the console, the calibrator and the library.",
)
NODE = dict(
    name="voxwatch-node",
    other="voxwatch",
    summary="multi-camera 3D tracker, for machines with no display",
    depends="libc6 (>= 2.28), passwd",
    recommends="ca-certificates, bash-completion",
    holds="This package has the command line and the library, but no console or calibrator.",
)


def _make_archive(tree: Path, file: Path, quick: bool) -> None:
    subprocess.run(
        [
            "tar",
            "--create",
            "--file",
            file,
            "--sort=name",
            "--owner=0",
            "--group=0",
            "--numeric-owner",
            "--use-compress-program",
            f"{tool('zstd')} -1" if quick else "xz -T0",
            "--directory",
            tree.parent,
            tree.name,
        ],
        check=True,
    )


def _make_deb(root: Path, file: Path, fields: dict[str, str], quick: bool) -> None:
    size_kb = sum(path.lstat().st_size for path in root.rglob("*")) // 1024
    maintainer = f"{os.environ.get('DEBFULLNAME', 'Voxwatch')} <{os.environ.get('DEBEMAIL', 'root@localhost')}>"
    notices = root / "usr/share/doc" / fields["name"] / "copyright"
    notices.parent.mkdir(exist_ok=True)
    notices.symlink_to("../voxwatch/THIRD-PARTY.md")
    (root / "DEBIAN").mkdir()
    (root / "DEBIAN/control").write_text(CONTROL.format(size_kb=size_kb, maintainer=maintainer, **fields))
    for script in ["postinst", "prerm", "postrm"]:
        shutil.copyfile(FILES / script, root / "DEBIAN" / script)
        (root / "DEBIAN" / script).chmod(0o755)
    subprocess.run(
        ["dpkg-deb", "--root-owner-group", *(["-Zzstd", "-z1"] if quick else ["-Zxz"]), "--build", root, file],
        check=True,
        stdout=subprocess.DEVNULL,
    )


def make_packages(folder: Path, build: Path, environment: Environment, node: bool, quick: bool) -> list[Path]:
    """Returns the files. With no dpkg-deb there is only the archive."""
    fields = (NODE if node else FULL) | {"version": version_of(build)}
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".voxwatch-", dir=folder) as name:
        draft = Path(name)
        tree = draft / "{name}-{version}".format(**fields)
        if missing := lay_out(tree, build, environment, node):
            raise Refusal(
                f"A package must hold every licence's text, but conda's cache lacks those of "
                f"{', '.join(missing)}. Delete {environment.folder}, so that it is installed afresh."
            )
        files = [draft / f"{tree.name}-linux-x86_64.tar.{'zst' if quick else 'xz'}"]
        _make_archive(tree, files[0], quick)
        if shutil.which("dpkg-deb"):
            files.append(draft / "{name}_{version}_amd64.deb".format(**fields))
            (draft / "root").mkdir()
            tree.rename(draft / "root/usr")
            _make_deb(draft / "root", files[1], fields, quick)
        return [file.replace(folder / file.name) for file in files]
