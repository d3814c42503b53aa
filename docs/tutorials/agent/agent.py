"""Plays one episode of zappy/level-2 over MCP, with only the standard library.

    go run ./examples/episodes run -task zappy/level-2 -- python3 docs/tutorials/agent/agent.py
"""

import json
import os
import urllib.request

REVISION = "2026-07-28"  # of MCP; this one needs no session
OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))  # the URL is local, so use no proxy


def call(tool, **arguments):
    """Calls a tool of the episode, and returns its reply."""
    meta = {
        "io.modelcontextprotocol/protocolVersion": REVISION,
        "io.modelcontextprotocol/clientCapabilities": {},
    }
    params = {"name": tool, "arguments": arguments, "_meta": meta}
    body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    request = urllib.request.Request(os.environ["EPISODE_URL"], json.dumps(body).encode(), {
        "Content-Type": "application/json",
        "Accept": "application/json, text/event-stream",
        "Mcp-Protocol-Version": REVISION,
        "Mcp-Method": "tools/call",
        "Mcp-Name": tool,
    })
    with OPENER.open(request) as response:
        event = next(line for line in response if line.startswith(b"data:"))
    result = json.loads(event.removeprefix(b"data:"))["result"]
    text = result["content"][0]["text"]
    if result.get("isError"):
        raise RuntimeError(text)
    return json.loads(text)


view = call("zappy_observe")
while "episode" not in view:
    here = view["see"][0]  # such as "here: 2 food"
    if "linemate" in here:
        commands = ["Incantation"]
    elif "food" in here:
        commands = ["Take food", "Forward"]
    else:
        commands = ["Forward"]
    view = call("zappy_act", commands=commands)
