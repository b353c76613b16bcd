import copy
import io
import tracemalloc
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sidecar.errors import InputError
from sidecar.events.reading import evidence, last_request, messages
from sidecar.ingest.files import read, read_turns
from sidecar.ingest.formats import reader
from sidecar.ingest.settings import IngestSettings
from tests.support import exports
from tests.support.exports import SAMPLES, chatgpt, chatgpt_message, envelope, jsonl, tagged


def turns(rows, format=None, skipped=None, **limits):
    on_skip = None if skipped is None else skipped.append
    return list(read(io.BytesIO(jsonl(rows)), format, on_skip, settings=IngestSettings(**limits)))


def outputs(rows):
    return [event.output for event in turns(rows)]


def said(role, content, **more):
    return {"role": role, "content": content, **more}


def calling(*ids, content=None):
    return said("assistant", content, tool_calls=[{"id": id, "function": {"name": "run"}} for id in ids])


@pytest.mark.parametrize("forced", [False, True])
@pytest.mark.parametrize("name", SAMPLES)
def test_every_format_gives_the_same_turns(name, forced):
    first, second = turns(SAMPLES[name], name.split()[0] if forced else None)

    asked = last_request(first).replace("[image]", "").strip()
    assert (asked, first.output) == (exports.QUESTION, exports.ANSWER)
    assert [(c.name, c.arguments, c.result) for c in first.tool_calls] == [
        ("find", {"order": 7}, exports.RESULT)
    ]
    assert (last_request(second), second.output, second.tool_calls) == (exports.THANKS, exports.WELCOME, [])
    assert [message.role for message in messages(second)] == [
        "user",
        "assistant",
        "tool",
        "assistant",
        "user",
    ]
    assert exports.RESULT in [item.text for item in evidence(second)]
    assert first.time == second.time == datetime(2025, 3, 1, 10, tzinfo=UTC)
    assert first.id and second.id and first.id != second.id


def test_a_row_without_an_id_is_named_by_its_position_and_keeps_its_extra_fields():
    found = list(read_turns(io.BytesIO(b'{"output": "a", "id": 7}\n\n{"output": "b", "label": "bad"}\n')))
    assert [turn.event.id for turn in found] == ["7", "row-2"]
    assert (found[1].row["label"], found[1].place) == ("bad", "<stream>, line 3")


@pytest.mark.parametrize(
    "time",
    [
        "2025-03-01T10:00:00", "2025-03-01 11:00:00+01:00", "2025-03-01 10:00:00 UTC", 1740823200.0, "1740823200",
        "2025-03-01 05:00:00 -0500 EST", 1740823200_000, 1740823200_000_000, "1740823200000000000",
    ],
)  # fmt: skip
def test_times_in_any_spelling_are_one_instant(time):
    assert turns([{"output": "a", "time": time}])[0].time == datetime(2025, 3, 1, 10, tzinfo=UTC)


def test_an_ambiguous_time_is_reported_and_never_guessed():
    skipped = []
    (event,) = turns([{"output": "a", "time": "01/02/2025"}], skipped=skipped)
    assert event.time is None
    assert "time: neither ISO 8601 nor an epoch" in skipped[0].reason


def test_chatgpt_follows_the_current_branch_or_else_the_newest():
    row = chatgpt([chatgpt_message("user", "Hi"), chatgpt_message("assistant", "old")])
    row["mapping"]["new"] = {"parent": "n0", "message": chatgpt_message("assistant", "new", create_time=2e9)}
    row["mapping"]["empty"] = {"parent": "n0", "message": None}
    skipped = []
    assert [event.output for event in turns([row], skipped=skipped)] == ["old"]
    assert "regenerated" in skipped[0].reason
    assert outputs([{**row, "current_node": None}]) == ["new"]


def test_chatgpt_survives_a_loop_of_parents():
    row = chatgpt([chatgpt_message("user", "Hi"), chatgpt_message("assistant", "Hello")])
    row["mapping"]["n0"]["parent"] = "n1"
    assert outputs([row]) == ["Hello"]


def test_chatgpt_retrieved_text_is_a_source_and_stays_evidence():
    results = {"search_result_groups": [{"entries": [{"url": "u2", "title": "Rain", "snippet": "Wet."}]}]}
    first, second = turns([
        chatgpt([
            chatgpt_message("tool", content={"content_type": "tether_quote", "url": "u1", "text": "Dry."}),
            chatgpt_message("assistant", "Hidden", metadata={"is_visually_hidden_from_conversation": True}),
            chatgpt_message("assistant", "Both.", metadata=results),
            chatgpt_message("assistant", "Still both."),
        ])
    ])  # fmt: skip
    assert [(source.id, source.text) for source in first.sources] == [("u1", "Dry."), ("u2", "Rain\nWet.")]
    assert [item.text for item in evidence(second)] == ["Dry.", "Rain\nWet."]


@pytest.mark.parametrize(
    ("raw", "shown"),
    [
        ("【重要】明日です【3†source】。", "【重要】明日です。"),
        ("\ue203It rained.\ue204 \ue200cite\ue202turn0news1\ue201\ue206", "It rained."),
        ('See \ue200entity\ue202["city","Seoul",0]\ue201 soon.', "See Seoul soon."),
    ],
)
def test_chatgpt_citation_marks_go_and_the_text_stays(raw, shown):
    assert outputs([chatgpt([chatgpt_message("assistant", raw)])]) == [shown]


def test_claude_follows_the_last_branch_and_takes_attachments_as_sources():
    def message(id, parent, sender, **more):
        return {"uuid": id, "parent_message_uuid": parent, "sender": sender, "text": id, **more}

    asked = message("q", "root", "human", attachments=[{"file_name": "a.txt", "extracted_content": "Facts."}])
    (event,) = turns(
        [{"chat_messages": [asked, message("old", "q", "assistant"), message("new", "q", "assistant")]}]
    )
    assert (event.output, event.sources[0].text) == ("new", "Facts.")


def test_text_beside_a_call_is_a_turn_and_the_call_leads_to_the_next():
    row = {"messages": [calling("a", "b", content="One moment."), said("tool", "B", tool_call_id="b"),
                        said("tool", "A", tool_call_id="a"), said("assistant", "Done.")]}  # fmt: skip
    first, second = turns([row])
    assert (first.output, first.tool_calls) == ("One moment.", [])
    assert [(call.id, call.result) for call in second.tool_calls] == [("a", "A"), ("b", "B")]


def test_calls_that_no_reply_follows_are_still_an_event():
    (event,) = turns(
        [{"messages": [said("user", "Wipe it"), calling("a")], "tools": [{"function": {"name": "x"}}]}]
    )
    assert (event.output, event.tool_calls[0].name, event.tools[0].name) == (None, "run", "x")


def test_more_calls_than_one_event_holds_are_all_kept():
    events = turns([{"messages": [*(calling(f"c{n}") for n in range(2500)), said("assistant", "Done.")]}])
    assert [len(event.tool_calls) for event in events] == [1000, 1000, 500]


def test_interleaved_conversations_keep_their_own_history():
    rows = [
        said(role, f"{role} {name}", conversation_id=name) for role in ("user", "assistant") for name in "ab"
    ]
    assert [(e.conversation, last_request(e)) for e in turns(rows)] == [("a", "user a"), ("b", "user b")]


def test_idle_conversations_make_room_and_lose_no_call(monkeypatch):
    monkeypatch.setattr(reader, "MAX_OPEN_CHARS", 10_000)
    events = turns([{**calling("c"), "conversation_id": n} for n in range(100)])
    assert [event.conversation for event in events] == [str(n) for n in range(100)]


def test_history_is_a_window_that_keeps_the_system_prompt():
    talk = [
        said("system", "Be kind."),
        *(said(r, f"{r} {n}") for n in range(50) for r in ("user", "assistant")),
    ]
    last = turns([{"messages": talk}], history_messages=3)[-1]
    assert [message["content"] for message in last.input] == [
        "Be kind.",
        "user 48",
        "assistant 48",
        "user 49",
    ]
    assert last.metadata == {"earlier_messages_dropped": 96}
    assert len(turns([{"messages": talk}], history_chars=1)[-1].input) == 2


def test_one_reply_over_several_lines_is_one_turn():
    def use(id):
        return tagged("assistant", [{"type": "tool_use", "id": id, "name": "run", "input": {}}], "m1")

    def result(id):
        return tagged("user", [{"type": "tool_result", "tool_use_id": id, "content": id.upper()}])

    rows = [
        tagged("assistant", "One.", "m1"),
        use("a"),
        result("a"),
        tagged("assistant", "Two.", "m1"),
        use("b"),
    ]
    first, second = turns([*rows, result("b"), tagged("assistant", "Done.", "m2")])
    assert (first.id, first.output) == ("m1", "One.\n\nTwo.")
    assert [call.result for call in second.tool_calls] == ["A", "B"]


def test_a_sub_agent_is_a_conversation_of_its_own():
    main, side = {"sessionId": "s"}, {"sessionId": "s", "isSidechain": True}
    rows = [
        tagged("user", "Task", **main),
        tagged("user", "Subtask", **side),
        tagged("assistant", "Done", "m", **main),
    ]
    assert last_request(turns(rows)[0]) == "Task"


def test_envelopes_keep_a_reply_that_was_really_said_twice():
    def both(second):
        item = envelope("response_item", type="message", role="assistant", content="OK")
        echo = envelope("event_msg", type="agent_message", message="OK")
        return [{**row, "timestamp": f"2025-03-01T10:00:0{second}Z"} for row in (item, echo)]

    assert outputs(both(1) + both(2)) == ["OK", "OK"]


def test_a_custom_tool_call_keeps_its_text():
    call = envelope("response_item", type="custom_tool_call", name="patch", input="*** Begin", call_id="c")
    (event,) = turns(
        [call, envelope("response_item", type="custom_tool_call_output", call_id="c", output="ok")]
    )
    assert (event.tool_calls[0].arguments, event.tool_calls[0].result) == ({"input": "*** Begin"}, "ok")


def places(value, path=()):
    children = (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    )
    return [place for key, child in children for place in [(*path, key), *places(child, (*path, key))]]


@pytest.mark.parametrize("name", SAMPLES)
@settings(max_examples=150)
@given(data=st.data())
def test_no_value_in_the_wrong_place_crashes_a_reader(name, data):
    rows = copy.deepcopy(SAMPLES[name])
    odd = [
        None,
        True,
        0,
        -1e300,
        10**30,
        float("nan"),
        "",
        "x" * 600,
        [],
        [None],
        [[]],
        [{}],
        {},
        {"type": []},
    ]
    for _ in range(data.draw(st.integers(1, 3))):
        *path, key = data.draw(st.sampled_from(places(rows)))
        holder = rows
        for step in path:
            holder = holder[step]
        holder[key] = copy.deepcopy(data.draw(st.sampled_from(odd)))
    try:
        events = turns(rows, skipped=[])
    except InputError:
        return
    for event in events:
        assert event.id and event.digest()
        evidence(event)


@pytest.mark.parametrize("name", ["agent-log", "envelopes"])
def test_a_message_under_an_unknown_type_is_a_fault_and_not_bookkeeping(name):
    message = {"role": "assistant", "content": "Hi"}
    with pytest.raises(InputError, match="though the line holds a message"):
        turns([*SAMPLES[name], {"type": "reply", "message": message, "payload": message}])


def test_a_sessions_last_reply_does_not_wait_for_the_end_of_the_file():
    rows = [tagged("assistant", f"{n}", f"m{n}", sessionId="later" if n else "first") for n in range(300)]
    assert outputs(rows).index("0") < 150


def test_a_tools_rows_are_data_and_its_images_are_not_text():
    def result(content):
        return (
            turns([{"messages": [calling("a"), said("tool", content, tool_call_id="a")]}])[0]
            .tool_calls[0]
            .result
        )

    assert (
        result([{"type": "fare", "text": "Basic", "price": 5}])
        == '[{"type":"fare","text":"Basic","price":5}]'
    )
    assert (
        result([{"type": "text", "text": "A chart."}, {"type": "image", "source": "AAAA"}])
        == "A chart.\n[image]"
    )


def test_a_long_conversations_turns_are_not_all_held_at_once():
    stream = io.BytesIO(jsonl([{"messages": [said("assistant", "Hi")] * 4000}]))
    tracemalloc.start()
    try:
        assert sum(1 for _ in read(stream)) == 4000
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()


PATCH = "*** Begin Patch"
FREE_TEXT_CALLS = {
    "openai": [
        said("assistant", None, tool_calls=[{"type": "custom", "custom": {"name": "p", "input": PATCH}}])
    ],
    "envelopes": [
        {"type": "response_item", "payload": {"type": "custom_tool_call", "name": "p", "input": PATCH}}
    ],
    "chatgpt": [
        {
            "mapping": {
                "a": {
                    "message": {"author": {"role": "assistant"}, "recipient": "p", "content": {"text": PATCH}}
                }
            }
        }
    ],
}


@pytest.mark.parametrize("name", FREE_TEXT_CALLS)
def test_a_tool_that_takes_free_text_has_no_malformed_arguments(name):
    (event,) = turns(FREE_TEXT_CALLS[name])
    assert [(call.name, call.arguments) for call in event.tool_calls] == [("p", {"input": PATCH})]


@pytest.mark.parametrize(
    "calls", ['[{"name": "send", "arguments": {"to": "x"}}]', [{"name": "send", "parameters": {"to": "x"}}]]
)
def test_calls_keep_their_arguments_however_they_were_saved(calls):
    (event,) = turns([said("assistant", None, tool_calls=calls)])
    assert [(call.name, call.arguments) for call in event.tool_calls] == [("send", {"to": "x"})]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"messages": [said("assistant", "Yes.")], "sources": [{"page_content": "No."}]}, "sources"),
        ({"messages": [said("assistant", None, tool_calls=["send"])]}, "tool_calls"),
        ({"messages": [{"role": "model", "value": "Yes."}]}, "content"),
    ],
)
def test_content_in_an_unknown_shape_is_a_fault_and_not_dropped(row, cause):
    with pytest.raises(InputError, match=cause):
        turns([row])


def test_an_empty_reply_in_an_export_is_reported():
    skipped = []
    turns([{"chat_messages": [{"sender": "assistant", "text": ""}]}], skipped=skipped)
    turns([{"mapping": {"a": {"message": {"author": {"role": "assistant"}}}}}], skipped=skipped)
    assert [each.reason for each in skipped].count("an empty reply") == 2


def test_a_log_of_bookkeeping_alone_is_no_fault_in_a_folder(tmp_path):
    (tmp_path / "left.jsonl").write_bytes(jsonl([{"type": "summary", "summary": "Hi", "leafUuid": "a"}]))
    (tmp_path / "used.jsonl").write_bytes(jsonl(SAMPLES["agent-log"]))
    assert len(list(read(tmp_path))) == 2
