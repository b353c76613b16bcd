"""Reads the few instructions that deploy/Dockerfile uses."""

import json
import shlex
from dataclasses import dataclass, field
from pathlib import Path
from string import Template

ROOT = Path(__file__).resolve().parents[1]


@dataclass
class Stage:
    name: str
    base: str
    steps: list[tuple[str, str]] = field(default_factory=list)

    def environment(self, inherited: dict[str, str]) -> dict[str, str]:
        variables = dict(inherited)
        for instruction, rest in self.steps:
            for word in shlex.split(rest) if instruction in ("ENV", "ARG") else ():
                name, _, value = word.partition("=")
                variables[name] = Template(value).substitute(variables)
        return variables

    def last(self, instruction: str) -> str:
        return dict(self.steps)[instruction]

    def entrypoint(self) -> list[str]:
        return list(json.loads(self.last("ENTRYPOINT")))


def stages() -> list[Stage]:
    found: list[Stage] = []
    for line in (ROOT / "deploy/Dockerfile").read_text().replace("\\\n", " ").splitlines():
        instruction, _, rest = line.partition(" ")
        if instruction == "FROM":
            base, _, name = rest.partition(" AS ")
            found.append(Stage(name or "final", base))
        elif found and instruction.isupper():
            found[-1].steps.append((instruction, rest))
    return found
