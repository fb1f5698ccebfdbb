"""The licence notices of the packages that an installation really holds."""

import json
import re
import shutil
from pathlib import Path

from environment import Environment, Package

# These leave no file of their own.
COMPILED_IN = ["cli11", "cuda-cccl_linux-64", "cuda-cudart-static", "cuda-nvtx-dev", "eigen", "nlohmann_json"]
# These keep their text in another package of the same recipe.
TEXT_IS_WITH = {"libfreetype6": "freetype", "libgomp": "libgcc", "libgfortran5": "libgcc"}
PUBLIC_DOMAIN = "blessing"

INTRODUCTION = """# Other people's work in this installation

Each package is conda-forge's build. Its licence's text is in `licences/NAME`, beside the recipe that says
where its source is and how it was built. The shared libraries are in `lib/voxwatch/lib`, and may be replaced.
They are changed in two ways: debugging data is removed, and so is the path of the folder that they were
installed in.

{copyleft}

| Package | Version | Build | Licence | Used by | Home |
|---|---|---|---|---|---|
"""


def is_gpl(expression: str) -> bool:
    """Whether an SPDX expression leaves a program that links the package no choice but the GPL."""
    while match := re.search(r"\(([^()]*)\)", expression):
        expression = expression.replace(match[0], "GPL" if is_gpl(match[1]) else "other")
    return all(
        any(re.match(r"A?GPL", term) and " WITH " not in term for term in choice.split(" AND "))
        for choice in re.split(r" OR | or ", expression)
    )


def _copy_texts(package: Package, folder: Path, environment: Environment) -> bool:
    holder = environment.packages[TEXT_IS_WITH.get(package.name, package.name)]
    folder.mkdir(parents=True)
    if (holder.unpacked / "info/licenses").is_dir():
        shutil.copytree(holder.unpacked / "info/licenses", folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
    for file in holder.files:
        if file.startswith("share/licenses/"):
            target = folder.joinpath(*Path(file).parts[3:])
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(environment.folder / file, target)
    # GCC's packages hold only their exception to this.
    gpl = environment.packages["qt6-main"].unpacked / "info/licenses/LICENSES/GPL-3.0-only.txt"
    if "GPL-3.0" in package.licence and gpl.exists():
        shutil.copyfile(gpl, folder / gpl.name)
    has_text = any(folder.iterdir())
    recipes = package.unpacked / "info/recipe"
    for recipe in [recipes / "meta.yaml", recipes / "rendered_recipe.yaml"]:
        if recipe.exists():
            shutil.copyfile(recipe, folder / "conda-recipe.yaml")
    return has_text or package.licence == PUBLIC_DOMAIN


def _home_of(package: Package) -> str:
    about = package.unpacked / "info/about.json"
    home = json.loads(about.read_bytes()).get("home", "") if about.exists() else ""
    return str(home[0] if isinstance(home, list) else home)


def write_notices(packages_of: dict[str, set[Package]], folder: Path, environment: Environment) -> list[str]:
    """`packages_of` gives each program's packages. Returns the names of those whose text is not to be found."""
    copyleft = [
        f"- `{program}` links {', '.join(names)}, and so may be passed on only under the GPL."
        for program, packages in packages_of.items()
        if (names := sorted(package.name for package in packages if is_gpl(package.licence)))
    ]
    text = INTRODUCTION.format(copyleft="\n".join(copyleft) or "No package here puts a program under the GPL.")
    missing = []
    for package in sorted(set[Package]().union(*packages_of.values()), key=lambda package: package.name):
        users = [program for program, packages in packages_of.items() if package in packages]
        text += (
            "| "
            + " | ".join(
                [
                    package.name,
                    package.version,
                    package.build,
                    package.licence,
                    "all" if len(users) == len(packages_of) else ", ".join(users),
                    _home_of(package),
                ]
            )
            + " |\n"
        )
        if not _copy_texts(package, folder / "licences" / package.name, environment):
            missing.append(package.name)
    (folder / "THIRD-PARTY.md").write_text(text)
    return missing
