# SPDX-License-Identifier: MIT

"""Usage: man_page.py NIRCHECK TEMPLATE

Prints the manual page. Its commands and options come from the program's own --help, so that the
two cannot disagree."""

import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

# An option, with the names of its values, and then what it does.
OPTION = re.compile(r"^  (-\S+(?: --\S+)?(?: [A-Z0-9]\S*| \S+\|\S+)?) +(.*)$", re.MULTILINE)


@dataclass
class Command:
    name: str
    usage: str
    summary: str
    options: list[tuple[str, str]]
    example: str


def output_of(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def escape(text: str) -> str:
    return "\\&" + text.replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq")


def read_command(nircheck: str, name: str) -> Command:
    text, example = output_of(nircheck, name, "--help").split("Example:\n")
    usage, summary = text.splitlines()[:2]
    return Command(name, usage.removeprefix("Usage: "), summary, OPTION.findall(text),
                   example.strip())


def option_lines(options: list[tuple[str, str]]) -> list[str]:
    return [f".TP\n\\fB{escape(usage)}\\fR\n{escape(text)}" for usage, text in options]


def sections(commands: list[Command]) -> str:
    """Lists an option under its command or, if several take it, once with their names."""
    takers: dict[tuple[str, str], list[str]] = {}
    for command in commands:
        for option in command.options:
            takers.setdefault(option, []).append(command.name)

    lines = [".SH COMMANDS"]
    for command in commands:
        lines += [f".SS {escape(command.usage)}", escape(command.summary)]
        lines += option_lines([option for option in command.options if len(takers[option]) == 1])
        lines += [".PP\nExample:\n.RS\n.EX", *map(escape, command.example.splitlines()), ".EE\n.RE"]

    lines.append(".SH SHARED OPTIONS")
    for names in dict.fromkeys(tuple(names) for names in takers.values() if len(names) > 1):
        lines.append(f".SS For {', '.join(names)}")
        lines += option_lines([option for option in takers if tuple(takers[option]) == names])
    return "\n".join(lines)


def main() -> None:
    nircheck, template = sys.argv[1:]
    names = re.findall(r"^  ([a-z]+) ", output_of(nircheck, "--help"), re.MULTILINE)
    page = Path(template).read_text(encoding="utf-8")
    page = page.replace("@VERSION@", output_of(nircheck, "--version").strip())
    print(page.replace("@COMMANDS@", sections([read_command(nircheck, n) for n in names])), end="")


if __name__ == "__main__":
    main()
