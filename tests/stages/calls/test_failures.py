import pytest

from sidecar.events import AgentOutput
from sidecar.events.reading import exchanges
from sidecar.stages.calls.failures import failed


def fails(result, name="refund", **more):
    return failed(exchanges(AgentOutput(tool_calls=[{"name": name, "result": result, **more}]))[0])


@pytest.mark.parametrize(
    "result",
    [
        "Error: gateway timeout",
        "[ERROR] no route",
        "<tool_use_error>File not found</tool_use_error>",
        "stripe.CardError: expired",
        "Traceback (most recent call last):\n  ...",
        "Could not reach the bank.",
        "HTTP 502",
        "404 Not Found",
        "The payment was declined",
        "built 3 files\nProcess exited with code 2",
        "Enumerating objects\nerror: failed to push some refs",
        "{'success': False}",
        '{"error": "busy"}',
        {"errors": [{"message": "no"}]},
        {"status": "FAILED"},
        {"status_code": 429},
        {"isError": True, "content": []},
        {"output": "", "metadata": {"exit_code": 1}},
        {"data": {"refundCreate": {"userErrors": [{"field": "id"}]}}},
        {"detail": "Not found"},
        [{"type": "text", "text": "Error: no"}],
    ],
    ids=str,
)
def test_each_usual_shape_of_error_is_a_failure(result):
    assert fails(result)


@pytest.mark.parametrize(
    "result",
    [
        None,
        "",
        "ok",
        "Errors: 0",
        "3 sent, 0 failed",
        "450 credits added",
        "error: something old\nexit code 0",
        {"error": None, "errors": []},
        {"success": True, "message": "Retried after the first attempt failed"},
        {"status": "cancelled"},
        {"status": 201},
        {"exit_code": 0, "stderr": "Error: a warning only"},
        [],
    ],
    ids=str,
)
def test_success_is_no_failure_though_it_speaks_of_errors(result):
    assert not fails(result)


def test_the_flag_is_believed_when_it_says_failure_and_is_only_a_default_when_it_does_not():
    assert fails("locked", is_error=True)
    assert fails("Error: locked", is_error=False)


def test_a_state_that_was_read_or_asked_for_is_no_failure():
    assert not fails({"status": "failed"}, "get_payment")
    assert not fails({"status": "declined"}, "decline_invitation")
    assert not fails("Opened: export failed", "create_ticket", arguments={"title": "Export failed"})
