"""What an installation holds, and where. No file of it names its prefix, so it may be moved."""

import shutil
from pathlib import Path

from completion import bash_completion
from environment import Environment, Package, Refusal, output_of
from libraries import copy_binary, copy_libraries, named_in, needed_by
from notices import COMPILED_IN, is_gpl, write_notices

ROOT = Path(__file__).resolve().parents[2]
FILES = ROOT / "packaging/files"
# The programs and their libraries, laid out as in the environment, and apart from the prefix's other software.
HOME = "lib/voxwatch"
LIBRARY = "libvoxwatch.so.1"
# The checkout's folders to which the manual links.
INSTALLED_AT = {
    "config": "share/voxwatch",
    "examples": "share/voxwatch/examples",
    "include": "include",
    "packaging": "lib/systemd/system",
}

QT_PLUGINS = [
    "platforms/libqxcb.so",
    "platforms/libqwayland.so",
    "platforms/libqoffscreen.so",
    "xcbglintegrations/*",
    "wayland-shell-integration/libxdg-shell.so",
    "wayland-decoration-client/*",
    "wayland-graphics-integration-client/libqt-plugin-wayland-egl.so",
    "platforminputcontexts/*",
    "platformthemes/*",
    "iconengines/*",
    "imageformats/libqsvg.so",
    "imageformats/libqjpeg.so",
]
# What other people's libraries load at run time, and so is in no list of needs.
LOADED_BY = {
    "libQt6Gui.so": [f"lib/qt6/plugins/{plugin}" for plugin in QT_PLUGINS]
    + ["fonts/Ubuntu-[RB].ttf", "fonts/Ubuntu-RI.ttf", "fonts/DejaVuSans.ttf"],
    "libucs.so": [f"lib/ucx/libuct_{module}.so.0" for module in ["cma", "ib", "ib_efa", "ib_mlx5", "rdmacm"]]
    + ["lib/libibverbs/*", "etc/ucx/ucx.conf"],
}


def version_of(build: Path) -> str:
    return output_of(build / "bin/voxwatch", "--version").split()[1]


def _is_binary(file: Path) -> bool:
    return ".so" in file.name


def _files_for(binary: Path, environment: Environment) -> set[Path]:
    files = named_in(binary, environment)
    files |= needed_by(files, environment)
    loaded = []
    for name, patterns in LOADED_BY.items():
        if any(file.name.startswith(name) for file in files):
            loaded += environment.matching(patterns)
    return files | set(loaded) | needed_by(filter(_is_binary, loaded), environment)


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    if source.is_dir():
        shutil.copytree(source, target, copy_function=shutil.copyfile)
    else:
        shutil.copyfile(source, target)


def _write(target: Path, text: str) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_text(text)


def _link(link: Path, target: str) -> None:
    link.parent.mkdir(parents=True, exist_ok=True)
    link.symlink_to(target)


def _add_programs(prefix: Path, build: Path, programs: list[str], environment: Environment) -> dict[str, set[Package]]:
    """Returns each one's packages."""
    home = prefix / HOME
    beside = "$ORIGIN/../lib:$ORIGIN/../lib/libibverbs"
    binaries = {build / "bin" / name: (home / "bin" / name, beside) for name in programs}
    binaries[build / "lib" / LIBRARY] = (prefix / "lib" / LIBRARY, "$ORIGIN/voxwatch/lib")
    files_of = {}
    for source, (target, search_path) in binaries.items():
        files_of[source.name] = _files_for(source, environment)
        copy_binary(source, target, environment, search_path)
    files = set[Path]().union(*files_of.values())
    copy_libraries(filter(_is_binary, files), home, environment)
    for file in files:
        if not _is_binary(file):
            _copy(file, home / file.relative_to(environment.folder))
    _link(prefix / "bin/voxwatch", f"../{HOME}/bin/voxwatch")
    compiled_in = {environment.packages[name] for name in COMPILED_IN}
    return {name: set(map(environment.owner, files)) | compiled_in for name, files in files_of.items()}


def _add_cmake_package(prefix: Path, build: Path, environment: Environment) -> None:
    _link(prefix / "lib/libvoxwatch.so", LIBRARY)
    _copy(ROOT / "include/voxwatch", prefix / "include/voxwatch")
    for name in ["libstdc++.so.6", "libgcc_s.so.1"]:
        _link(prefix / HOME / "runtime" / name, f"../lib/{name}")
    runtime_version = (environment.folder / "lib/libstdc++.so.6").resolve().name.split(".so.")[1]
    for name in ["VoxwatchConfig.cmake", "VoxwatchConfigVersion.cmake"]:
        text = (FILES / name).read_text().replace("@LIBRARY@", LIBRARY).replace("@VERSION@", version_of(build))
        _write(prefix / "lib/cmake/Voxwatch" / name, text.replace("@RUNTIME_VERSION@", runtime_version))


def _add_desktop(prefix: Path) -> None:
    _write(prefix / HOME / "bin/qt.conf", "[Paths]\nPrefix = ..\nPlugins = lib/qt6/plugins\n")
    _copy(FILES / "voxwatch.desktop", prefix / "share/applications/voxwatch.desktop")
    _copy(ROOT / "resources/icons/voxwatch.svg", prefix / "share/icons/hicolor/scalable/apps/voxwatch.svg")


def _add_manual(prefix: Path) -> None:
    folder = prefix / "share/doc/voxwatch"
    _copy(ROOT / "README.md", folder / "README.md")
    _copy(ROOT / "docs", folder / "docs")
    for page in (folder / "docs").glob("*.md"):
        text = page.read_text()
        for in_checkout, installed in INSTALLED_AT.items():
            text = text.replace(f"](../{in_checkout}/", f"](../../../../{installed}/")
        page.write_text(text)


def _add_data(prefix: Path, build: Path) -> None:
    _copy(ROOT / "config", prefix / "share/voxwatch")
    _copy(ROOT / "examples", prefix / "share/voxwatch/examples")
    for unit in (ROOT / "packaging").glob("*.service"):
        _copy(unit, prefix / "lib/systemd/system" / unit.name)
    presets, scenarios = (
        sorted(file.stem for file in (ROOT / "config" / kind).glob("*.yaml")) for kind in ["presets", "scenarios"]
    )
    _write(
        prefix / "share/bash-completion/completions/voxwatch",
        bash_completion((FILES / "completion.bash").read_text(), build / "bin/voxwatch", presets, scenarios),
    )


def lay_out(prefix: Path, build: Path, environment: Environment, node: bool) -> list[str]:
    """Fills an empty folder. Returns the packages whose licence's text is not to be found."""
    programs = ["voxwatch"] if node else ["voxwatch", "voxwatch-calibrate", "voxwatch-console"]
    packages_of = _add_programs(prefix, build, programs, environment)
    for package in packages_of["voxwatch"] | packages_of[LIBRARY]:
        if is_gpl(package.licence):
            raise Refusal(
                f"voxwatch and its library must hold nothing under the GPL, but {package.name} is {package.licence}."
            )
    _add_cmake_package(prefix, build, environment)
    _add_data(prefix, build)
    _add_manual(prefix)
    if not node:
        _add_desktop(prefix)
    missing = write_notices(packages_of, prefix / "share/doc/voxwatch", environment)
    for folder in prefix.rglob("*"):
        if folder.is_dir():
            folder.chmod(0o755)  # a copied one has its source's mode
    return missing
