"""Finds the libraries that programs need, and copies them so that they no longer know where they were built."""

import functools
import os
import re
import shutil
from collections.abc import Iterable
from pathlib import Path

from environment import Environment, Refusal, output_of, tool

# The C library, and what must match the machine's graphics driver.
FROM_THE_SYSTEM = re.compile(
    r"(ld-linux-x86-64|lib(c|m|mvec|dl|rt|pthread|resolv|util|anl"
    r"|GL|GLX|EGL|OpenGL|GLdispatch|cuda|nvidia-ml))\.so\.\d+"
)

# Where a path that is compiled in leads instead, by what follows the environment's folder. The first match
# counts. Desktop data and the machine's own state are the system's. All else, such as OpenSSL's configuration and
# modules, leads where only root can write, and where the .deb has this very bundle.
NEW_PREFIXES = [
    (rb"/etc/(fonts|xkb|machine-id|libibverbs\.d|libnl|rdma|krb5\.conf)|/var", b""),
    (rb"/ssl/cert", b"/etc"),
    (rb"/share/(X11|xkeyboard-config|fontconfig|fonts|icons|pixmaps|cursors)", b"/usr"),
    (rb"", b"/usr/lib/voxwatch"),
]


@functools.cache
def _headers(file: Path) -> str:
    return output_of(tool("x86_64-conda-linux-gnu-readelf"), "--wide", "--dynamic", "--section-headers", file)


def named_in(binary: Path, environment: Environment) -> set[Path]:
    """The environment's libraries that one of Voxwatch's own files needs, or names so as to load them later."""
    names = {name.decode() for name in re.findall(rb"lib[\w+.-]+\.so[.\d]*(?=\0)", binary.read_bytes())}
    libraries = {environment.folder / "lib" / name for name in names if not FROM_THE_SYSTEM.fullmatch(name)}
    return {library for library in libraries if library.exists()} | needed_by([binary], environment)


def needed_by(roots: Iterable[Path], environment: Environment) -> set[Path]:
    """The environment's libraries that these files need, each under every name by which it is asked for."""
    found = set()
    waiting = list(roots)
    while waiting:
        file = waiting.pop()
        headers = _headers(file.resolve())
        paths = ":".join(re.findall(r"\(R(?:UN)?PATH\).*\[(.*)\]", headers)).split(":")
        folders = [environment.folder / "lib"]
        folders += [(file.parent / path[len("$ORIGIN/") :]).resolve() for path in paths if path.startswith("$ORIGIN/")]
        for name in re.findall(r"\(NEEDED\).*\[(.*)\]", headers):
            if FROM_THE_SYSTEM.fullmatch(name):
                continue
            library = next((folder / name for folder in folders if (folder / name).exists()), None)
            if library is None:
                raise Refusal(f"{file} needs {name}, which the environment lacks.")
            if library not in found:
                found.add(library)
                waiting.append(library)
    return found


def _redirected(content: bytes, environment: Environment) -> bytes:
    old = os.fsencode(environment.folder)

    def new_prefix(match: re.Match[bytes]) -> bytes:
        prefix = next(new for rest, new in NEW_PREFIXES if re.match(rest, content[match.end() : match.end() + 40]))
        return prefix.rjust(len(old), b"/")  # code may know the string's length

    return re.sub(re.escape(old), new_prefix, content)


def copy_binary(source: Path, target: Path, environment: Environment, search_path: str | None = None) -> None:
    """With a search path it is one of Voxwatch's own. The environment's find one another by $ORIGIN already."""
    target.parent.mkdir(parents=True, exist_ok=True)
    if search_path or ".debug_info" in _headers(source.resolve()):
        output_of(tool("x86_64-conda-linux-gnu-strip"), "--strip-debug", "-o", target, source)
    else:
        shutil.copyfile(source, target)
    if search_path:
        # RPATH, unlike RUNPATH, serves the libraries' own needs too, and goes before LD_LIBRARY_PATH.
        output_of(tool("patchelf"), "--force-rpath", "--set-rpath", search_path, target)
    content = target.read_bytes()
    if os.fsencode(environment.folder) in content:
        target.write_bytes(_redirected(content, environment))
    target.chmod(0o644 if ".so" in target.name else 0o755)


def copy_libraries(libraries: Iterable[Path], home: Path, environment: Environment) -> None:
    """Each keeps its place below the environment's folder. A second name for one file becomes a link."""
    copies: dict[Path, Path] = {}
    for library in sorted(libraries, key=lambda file: (len(file.parts), file)):
        target = home / library.relative_to(environment.folder)
        first = copies.setdefault(library.resolve(), target)
        if first == target:
            copy_binary(library, target, environment)
        else:
            target.parent.mkdir(parents=True, exist_ok=True)
            target.symlink_to(os.path.relpath(first, target.parent))
