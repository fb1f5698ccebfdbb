"""Shell completion, from what the program itself says of its commands, flags and settings."""

import re
import shlex
from pathlib import Path

from environment import output_of


def _entries(help_text: str, heading: str) -> list[str]:
    """The first line of each entry in a section of --help."""
    section = re.search(rf"^{heading}:\n(.*?)(?=^\S|\Z)", help_text, re.M | re.S)
    return re.findall(r"^ {2,10}(\S.*)", section[1], re.M) if section else []


def _words_by_place(program: Path, presets: list[str]) -> dict[str, list[str]]:
    """What may follow each command ("track"), and each of its flags that takes a value ("track --backend")."""
    keys = re.findall(r"^\| `([\w.]+)` \|", output_of(program, "settings", "--reference"), re.M)
    known_values = {"--preset": presets, "--set": [key + "=" for key in keys]}
    overview = output_of(program, "--help")
    commands = [entry.split()[0] for entry in _entries(overview, "SUBCOMMANDS")]
    words = {}
    for command in ["", *commands]:
        words[command] = [] if command else list(commands)
        help_text = output_of(program, command, "--help") if command else overview
        for first in _entries(help_text, "POSITIONALS")[:1]:
            if choices := re.match(r"\w+ :\{(.*?)\}", first):
                words[f"{command} {command}"] = choices[1].split(",")
        for entry in _entries(help_text, "OPTIONS"):
            flag, value = re.findall(r"(--[\w-]+) ?(\S*)", entry)[0]
            words[command].append(flag)
            if choices := re.search(r"\{(.*)\}", value):
                words[f"{command} {flag}"] = choices[1].split(",")
            elif value:
                words[f"{command} {flag}"] = known_values.get(flag, [])
    return words


def bash_completion(template: str, program: Path, presets: list[str], scenarios: list[str]) -> str:
    places_of: dict[str, list[str]] = {}
    for place, words in _words_by_place(program, presets).items():
        places_of.setdefault(" ".join(words), []).append(place)
    cases = [
        f"    {' | '.join(map(shlex.quote, places))}) echo {shlex.quote(words)} ;;"
        for words, places in places_of.items()
    ]
    return template.replace("@CASES@", "\n".join(cases)).replace("@SCENARIOS@", " ".join(scenarios))
