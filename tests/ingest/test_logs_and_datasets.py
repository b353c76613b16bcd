import io
import json

import pytest

from sidecar.events import reading
from sidecar.events.turns import turn_kind
from sidecar.ingest.files import read
from tests.support.exports import envelope, tagged


def events(*rows):
    return list(read(io.BytesIO("\n".join(map(json.dumps, rows)).encode())))


def calls(event):
    return [(call.name, call.arguments, call.result, call.is_error) for call in event.tool_calls]


@pytest.mark.parametrize(
    "row",
    [
        {"user_input": "Q", "response": "A", "retrieved_contexts": ["S"], "reference_contexts": ["R"]},
        {"question": "Q", "answer": "A", "contexts": ["S"], "ground_truth": "R"},
        {
            "input": "Q",
            "actual_output": "A",
            "retrieval_context": "S",
            "context": ["R"],
            "tools_called": None,
        },
        {"input": "Q", "actualOutput": "A", "retrievalContext": [{"context": "S", "source": "a.md"}]},
        {
            "turns": [
                {"role": "user", "content": "Q"},
                {"role": "assistant", "content": "A", "context": ["S"]},
            ]
        },
    ],
)
def test_a_data_sets_evidence_is_what_was_retrieved(row):
    (event,) = events(row)
    assert (event.output, [item.text for item in reading.evidence(event)]) == ("A", ["S", "Q"])


@pytest.mark.parametrize(
    "row",
    [
        {
            "user_input": [
                {"type": "human", "content": "Q"},
                {"type": "ai", "content": "", "tool_calls": [{"name": "find", "args": {"n": 7}}]},
                {"type": "tool", "content": "S"},
                {"type": "ai", "content": "A"},
            ]
        },
        {
            "input": "Q",
            "actual_output": "A",
            "tools_called": [{"name": "find", "input_parameters": {"n": 7}, "output": "S"}],
        },
    ],
)
def test_a_data_sets_calls_keep_their_results(row):
    (event,) = events(row)
    assert (event.output, calls(event)) == ("A", [("find", {"n": 7}, "S", None)])


def test_codex_exec_gives_each_message_the_work_before_it_and_keeps_unfinished_commands():
    run = {"id": "1", "type": "command_execution", "command": "make", "aggregated_output": ""}
    answer = {"content": [{"type": "text", "text": "S"}], "structured_content": None}
    tool = {"type": "mcp_tool_call", "tool": "find", "arguments": {"n": 7}, "result": answer}
    done, cut = events(
        {"type": "thread.started", "thread_id": "t"},
        {"type": "item.started", "item": {**run, "status": "in_progress"}},
        {
            "type": "item.completed",
            "item": {**run, "aggregated_output": "No", "exit_code": 2, "status": "failed"},
        },
        {"type": "item.completed", "item": {**tool, "id": "2", "status": "completed"}},
        {"type": "item.completed", "item": {"id": "3", "type": "agent_message", "text": "All tests pass."}},
        {"type": "item.started", "item": {**run, "id": "4", "status": "in_progress"}},
    )
    assert (done.conversation, done.output) == ("t", "All tests pass.")
    assert calls(done) == [
        ("command_execution", {"command": "make"}, "No", True),
        ("find", {"n": 7}, "S", False),
    ]
    assert calls(cut) == [("command_execution", {"command": "make"}, None, None)]


def test_a_queued_message_is_the_users_and_a_task_notification_is_not():
    def queued(prompt, mode):
        return {
            "type": "attachment",
            "attachment": {"type": "queued_command", "commandMode": mode, "prompt": prompt},
        }

    (event,) = events(
        {"type": "user", "message": {"content": "Build it."}},
        queued([{"type": "text", "text": "Then test it."}], "prompt"),
        queued("A job ended.", "task-notification"),
        {"type": "assistant", "message": {"content": "Done."}},
    )
    assert [message.text for message in reading.messages(event)] == ["Build it.", "Then test it."]


def test_a_typed_answer_ends_its_turn_and_is_no_evidence_for_the_next():
    call = {"id": "c", "function": {"name": "final_result", "arguments": '{"total": 9}'}}
    messages = [
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "c", "content": "Final result processed."},
        {"role": "user", "content": "Sure?"},
        {"role": "assistant", "content": "Yes."},
    ]
    first, second = events({"messages": messages})
    assert (first.output, second.output, reading.has_evidence(second)) == ({"total": 9}, "Yes.", False)


def test_an_answer_in_a_file_of_spans_gets_the_sources_of_a_later_row():
    def batch(id, end, **values):
        attributes = [{"key": key, "value": {"stringValue": value}} for key, value in values.items()]
        span = {"traceId": "a" * 32, "spanId": id * 16, "endTimeUnixNano": str(end), "attributes": attributes}
        return {"resourceSpans": [{"scopeSpans": [{"spans": [span]}]}]}

    reply = json.dumps([{"role": "assistant", "parts": [{"type": "text", "content": "A"}]}])
    (event,) = events(
        batch("1", 2, **{"gen_ai.operation.name": "chat", "gen_ai.output.messages": reply}),
        batch("2", 1, **{"gen_ai.operation.name": "execute_tool", "gen_ai.tool.call.result": "S"}),
    )
    assert (event.output, [item.text for item in reading.evidence(event)]) == ("A", ["S"])


ITEMS = [
    {"type": "message", "role": "assistant", "content": "Let me look.", "phase": "commentary"},
    {"type": "function_call", "call_id": "c", "name": "find", "arguments": "{}"},
    {"type": "function_call_output", "call_id": "c", "output": "S"},
    {"type": "message", "role": "assistant", "content": "A", "phase": "final_answer"},
]


@pytest.mark.parametrize(
    "rows",
    [
        [{"messages": ITEMS}],
        [envelope("response_item", **item) for item in ITEMS],
        [
            tagged("assistant", [{"type": "text", "text": "Let me look."}], "m1"),
            tagged("assistant", [{"type": "tool_use", "id": "c", "name": "find", "input": {}}], "m1"),
            tagged("user", [{"type": "tool_result", "tool_use_id": "c", "content": "S"}]),
            tagged("assistant", [{"type": "text", "text": "A"}], "m2"),
        ],
    ],
)
def test_what_is_said_on_the_way_to_a_call_is_a_step_as_in_spans(rows):
    made = [(turn_kind(event), event.output) for event in events(*rows)]
    assert made == [("step", "Let me look."), ("final", "A")]
