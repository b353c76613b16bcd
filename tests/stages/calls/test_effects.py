import pytest

from sidecar.events import Tool, ToolCall
from sidecar.stages.calls.commands import checks_run
from sidecar.stages.calls.effects import effect


def changes(name, tool=None, writes=None, /, **arguments):
    offered = tool and Tool(name=name, **tool)
    return effect(ToolCall(name=name, arguments=arguments), offered, writes).changes


def test_the_first_verb_of_a_name_decides():
    for name in ("refund", "updateOrder", "mcp__mail__send", "events.delete", "process_return", "check_in"):
        assert changes(name) is True, name
    for name in ("get_refund", "refund_status", "email_search", "listOrders", "TodoWrite", "update_plan"):
        assert changes(name) is False, name
    assert changes("zendesk") is None


def test_a_name_that_says_nothing_leaves_it_to_the_arguments_and_the_description():
    assert changes("zendesk", action="delete") is True
    assert changes("str_replace_editor", command="view") is False
    assert changes("db", sql="SELECT 1") is False
    assert changes("db", sql="delete from users") is True
    assert changes("zendesk", {"description": "Creates a ticket."}) is True


def test_writes_come_before_annotations_and_those_before_names():
    read_only, writing = ({"annotations": {"readOnlyHint": hint}} for hint in (True, False))
    assert changes("refund", read_only) is False
    assert changes("get_number", writing) is True
    assert changes("get_number", read_only, ["get_*"]) is True
    assert changes("zendesk", None, ["refund"]) is False


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("ls -la | grep 'rm -rf' 2>/dev/null", False),
        ("cd web && CI=1 npm test", False),
        ("git commit -m 'x' && git push", True),
        ("echo 1 > out.txt", True),
        ("sed -i s/a/b/ file", True),
        ("./migrate.sh", None),
    ],
)
def test_a_command_is_judged_by_its_programs(command, expected):
    assert changes("bash", command=command) is expected


def test_a_command_runs_a_check_only_as_a_program():
    assert checks_run("uv run pytest -q && .venv/bin/ruff check") == {"tests", "lint"}
    assert checks_run("cat pytest.ini; git commit -m 'make test pass'") == set()
