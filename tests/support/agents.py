"""Short ways to write what an agent did."""

import json


def call(name, result="ok", /, **arguments):
    return {"name": name, "arguments": arguments, "result": result}


def history(*items):
    """Messages from texts, which the user and the agent say in turn, and from the calls between them."""
    found, speaker = [{"role": "system", "content": "You help customers."}], "user"
    for item in items:
        if isinstance(item, str):
            found.append({"role": speaker, "content": item})
            speaker = "assistant" if speaker == "user" else "user"
            continue
        id, result = f"call-{len(found)}", item["result"]
        function = {"name": item["name"], "arguments": json.dumps(item["arguments"])}
        found.append({"role": "assistant", "tool_calls": [{"id": id, "function": function}]})
        text = result if isinstance(result, str) else json.dumps(result)
        found.append({"role": "tool", "tool_call_id": id, "content": text})
    return found
