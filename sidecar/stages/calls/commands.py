"""What a command line does: the deeds in it, and the checks that it runs."""

import re

COMMAND_KEYS = ("command", "cmd", "commands", "script", "input")

_LONGEST = 4000
_QUOTED = re.compile(r"""'[^']*'|"[^"]*"|<<-?\s*['"]?\w+['"]?.*\n(?s:.*)""")
_SEPARATOR = re.compile(r"&&|\|\||[;|\n]")
_PREFIX = re.compile(
    r"(?:\s*(?:sudo|time|env|npx|bunx|uvx|xargs|\w+=\S*|timeout \S+|(?:uv|poetry|pipenv|pdm|hatch) run"
    r"|(?:bundle|npm|pnpm|yarn) exec|(?:[\w./~-]{0,200}/)?python[\d.]* -m|coverage run -m"
    r"|docker(?:[ -]compose)? (?:exec|run)(?: -\S+)* \S+)\s+)*\s*"
)
_REDIRECT = re.compile(r"(?<![\d&])>>?\s*(?!/dev/null|&)[^\s>]")
_DEEDS = {
    "commit": r"git (?:-C \S+ )?(?:commit|cherry-pick|revert)",
    "push": r"(?:git (?:-C \S+ )?|docker )push",
    "deploy": r"kubectl (?:apply|rollout|set)|helm (?:install|upgrade)|(?:terraform|pulumi) (?:apply|up)"
    r"|\S+ (?:\S+ )?deploy",
    "install": r"(?:pip3?|uv|npm|pnpm|yarn|bun|apt|apt-get|brew|cargo|go|gem|poetry|conda|bundle)"
    r" (?:\S+ )?(?:install|uninstall|add|remove|get|sync|ci|i)",
    "delete": r"rm|rmdir|git (?:rm|clean|branch -[dD])|find .*-delete",
    "create": r"mkdir|touch|cp|tee|ln|git (?:init|clone|tag|(?:checkout -b|switch -c))|gh \w+ create",
    "update": r"mv|chmod|chown|patch|apply_patch|(?:sed|perl) (?:\S+ )?-\w*i\w*|black|.* --(?:fix|write)|ruff format"
    r"|git (?:add|mv|merge|rebase|reset|restore|checkout|switch|stash|pull|apply)|gh \w+ (?:merge|close|edit)",
}
_DOES = {deed: re.compile(rf"(?:{pattern})(?![\w-])") for deed, pattern in _DEEDS.items()}
_LOOKS = re.compile(
    r"(?:cd|ls|cat|head|tail|grep|rg|find|wc|echo|pwd|which|sort|uniq|diff|tree|stat|file|du|df|ps|env|sed|awk"
    r"|jq|nl|cut|sleep|true|source|export|git (?:status|diff|log|show|branch|blame|remote|grep|fetch)"
    r"|(?:kubectl|docker) (?:get|describe|logs|ps)|gh \w+ (?:view|list|checks|status))(?![\w-])|$"
)
_RUNNER = r"(?:make|just|(?:npm|pnpm|yarn|bun)(?: run)?|go|cargo|dotnet|swift|mix|mvnw?|gradlew?|bazel|rake)(?: -\S+)* "
_CHECKS = {
    "tests": r"pytest|unittest|tox|nox|jest|vitest|mocha|rspec|phpunit|ctest|playwright test|gh \w+ (?:checks|watch)"
    rf"|{_RUNNER}(?:\w+ )?(?:test|jest|vitest|check|verify|nextest)\S*"
    r"|(?:(?:python3?|node|bash|sh) )?\S*test\S*(?:\.\w+)|python3? \S+ test",
    "build": rf"tsc|gcc|g\+\+|clang|javac|cmake|make$|docker build|{_RUNNER}(?:build|compile|package|check|all)\S*",
    "lint": rf"ruff|eslint|flake8|pylint|rubocop|golangci-lint|pre-commit|{_RUNNER}(?:lint|clippy|vet)\S*",
    "types": rf"mypy|pyright|tsc|{_RUNNER}type\S*",
}
_RUNS = {check: re.compile(rf"(?:\S*/)?(?:{pattern})(?![\w-])") for check, pattern in _CHECKS.items()}


def _programs(command: str) -> list[str]:
    """Each program with its arguments, without what is quoted."""
    parts = _SEPARATOR.split(_QUOTED.sub("''", command[:_LONGEST]))
    return [_PREFIX.sub("", part, 1).strip()[:200] for part in parts]


def command_deeds(command: str) -> frozenset[str] | None:
    """Empty where it only looks or checks, and None where it runs something that could do anything."""
    deeds: set[str] = set()
    for program in _programs(command):
        its = {deed for deed, pattern in _DOES.items() if pattern.match(program)}
        if _REDIRECT.search(program):
            its.add("update")
        if not (its or _LOOKS.match(program) or any(pattern.match(program) for pattern in _RUNS.values())):
            return None
        deeds |= its
    return frozenset(deeds)


def checks_run(command: str) -> set[str]:
    """Of `tests`, `build`, `lint` and `types`."""
    programs = _programs(command)
    return {check for check, pattern in _RUNS.items() if any(map(pattern.match, programs))}


def ends_with(command: str, deeds: frozenset[str]) -> bool:
    """Whether its last program does one of the deeds, so that a failure of the whole leaves that undone."""
    last = _programs(re.split(r"&&|;", _QUOTED.sub("''", command[:_LONGEST]).strip())[-1])[0]
    return any(_DOES[deed].match(last) for deed in deeds & _DOES.keys())
