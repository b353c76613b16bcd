import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sidecar.errors import InputError
from sidecar.ingest.files import read, read_turns

ROWS = [("Wann öffnen Sie?", 'Um neun, "pünktlich";\nbis fünf.'), ("And then?", "Closed.")]


def table(rows, header=("input", "output"), **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([header, *rows])
    return text.getvalue()


def events(data):
    return list(read(io.BytesIO(data if isinstance(data, bytes) else data.encode())))


@pytest.mark.parametrize(
    "data",
    [
        table(ROWS).encode("utf-8-sig"),
        table(ROWS, delimiter="\t").encode("utf-16"),
        "sep=;\r\n" + table(ROWS, delimiter=";"),
        "Answers in May,\n,\n"
        + table([ROWS[0], ("", ""), ROWS[1]], (" Input", "OUTPUT "), lineterminator="\r"),
        table(ROWS[:1]) + table(ROWS[1:], quoting=csv.QUOTE_ALL),
        table([(index, *row) for index, row in enumerate(ROWS)], ("", "User Input", "Response")),
    ],
    ids=range(6),
)
def test_a_table_is_read_however_it_was_saved(data):
    assert [(event.input, event.output) for event in events(data)] == ROWS


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.text(alphabet='a,;\t"\n é{[', max_size=12), st.sampled_from(",;\t"))
def test_any_cell_comes_back_as_it_was_written(answer, delimiter):
    assert [event.output for event in events(table([("q", answer)], delimiter=delimiter))] == [answer.strip()]


def test_cells_hold_json_or_python_lists_and_other_columns_stay_in_the_row():
    header = ("output", "sources", "tool_calls", "metadata.team", "Label")
    rows = [
        ("a", "['It is \"new\".', 'B']", "", "red", "bad"),
        ("", "[1] A passage", '[{"name": "find"}]', "", ""),
        ("", "[]", "", "", ""),
        ("x" * 200_000, "", "", "", ""),
    ]
    limit = csv.field_size_limit()
    first, second, third, fourth = read_turns(io.BytesIO(table(rows, header).encode()))
    assert (first.event.sources, first.event.metadata) == (['It is "new".', "B"], {"team": "red"})
    assert (first.row["Label"], second.event.sources, second.event.output) == ("bad", ["[1] A passage"], None)
    assert (third.event.output, third.event.sources_given, fourth.event.sources_given) == ("", True, False)
    assert csv.field_size_limit() == limit


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("input,output\nq,One, two\n", "line 2: more cells than the header"),
        ('input,output\nq,"Cut off\nr,b\n', "line 2: a quoted cell is not closed"),
        ("id,output,score\n1,a,2\nTotal,,2\n", "line 3: a row of totals"),
        ("output,Output\na,b\n", "two columns are named `output`"),
        ("output,tools\na,find\n", "tools: the cell is not JSON"),
        ("input,output\nq,café\n".encode("cp1252"), 'save the file as "CSV UTF-8"'),
    ],
)
def test_a_row_that_could_be_misread_is_a_fault(data, cause):
    with pytest.raises(InputError, match=cause):
        events(data)


def test_a_table_without_an_answers_column_is_named_alone_and_passed_over_in_a_folder(tmp_path):
    (tmp_path / "prices.csv").write_text("item,price\ntea,3\n")
    (tmp_path / "answers.tsv").write_text("output\nYes, at nine.\n")
    assert [event.output for event in read(tmp_path)] == ["Yes, at nine."]
    with pytest.raises(InputError, match="no header row names the answer's column"):
        list(read(tmp_path / "prices.csv"))


def test_the_strings_of_a_numpy_array_stay_apart_and_metadata_is_known_in_any_case():
    cell = "['It is 5' \"6 o'clock\"\n 'a \\' \\'b']"
    (event,) = events(table([("a", cell, "red")], ("output", "sources", "Metadata.Team")))
    assert (event.sources, event.metadata) == (["It is 5", "6 o'clock", "a ' 'b"], {"Team": "red"})


@pytest.mark.parametrize("time", ["45730", "45730.5", "20250314"])
def test_a_spreadsheets_day_number_is_reported_and_is_no_time_in_1970(time):
    skipped = []
    (event,) = read(io.BytesIO(table([("a", time)], ("output", "time")).encode()), on_skip=skipped.append)
    assert (event.output, event.time) == ("a", None) and "ISO 8601" in skipped[0].reason
