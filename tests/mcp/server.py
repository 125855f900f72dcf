"""A real MCP server for tests: server.py [--port N] [--new-only].

It runs on the current SDK and on 1.9.4, which knows only the protocol's first generation.
With --port it serves streamable HTTP on loopback, to holders of the token in $ACCESS_TOKEN.
"""

import argparse
import os
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import Any

import anyio
from mcp.types import ToolAnnotations

IS_OLD = version("mcp").startswith("1.")
PAGE = 3
sdk = import_module("mcp.server.fastmcp" if IS_OLD else "mcp.server.mcpserver")
errors = import_module(f"{sdk.__name__}.exceptions")
Context: Any = sdk.Context
server = (sdk.FastMCP if IS_OLD else sdk.MCPServer)("test", log_level="ERROR")

parser = argparse.ArgumentParser()
parser.add_argument("--port", type=int)
parser.add_argument("--new-only", action="store_true")
options = parser.parse_args()


def note(event: str) -> None:
    with Path("calls.txt").open("a") as calls:
        calls.write(f"{event}\n")


@server.tool(annotations=ToolAnnotations.model_validate({"readOnlyHint": True}))
def add(a: int, b: int) -> int:
    """Add two numbers."""
    return a + b


@server.tool(name="text.repeat")
def repeat(text: str, times: int) -> str:
    return text * times


@server.tool()
def weather() -> str:
    return "the server's own weather"


@server.tool()
def surroundings() -> dict[str, Any]:
    return {"pid": os.getpid(), "folder": os.getcwd(), "variables": dict(os.environ)}


@server.tool()
def picture() -> Any:
    return ["two pictures", *(sdk.Image(data=data, format="png") for data in (b"one", b"two"))]


@server.tool()
def refuse() -> str:
    raise errors.ToolError(f"no luck with {os.environ['ACCESS_TOKEN']}")


@server.tool()
def crash() -> str:
    note("crash")
    os._exit(3)


@server.tool()
async def dawdle() -> str:
    note("dawdle")
    try:
        await anyio.sleep_forever()
    finally:
        note("cancelled")
    return "never"


@server.tool()
async def grow(context: Context) -> str:
    server.add_tool(add, name="grown")
    if options.new_only:
        await context.notify_tools_changed()
    else:
        await context.session.send_tool_list_changed()
    return "grown"


async def pages_and_generation(context: Any, call_next: Any) -> Any:
    if context.method == "initialize" and options.new_only:
        raise import_module("mcp").MCPError(-32601, "Method not found")
    result = await call_next(context)
    if context.method == "tools/list":
        start = int((context.params or {}).get("cursor") or 0)
        if start + PAGE < len(result["tools"]):
            result["nextCursor"] = str(start + PAGE)
        result["tools"] = result["tools"][start : start + PAGE]
    return result


def serve_http(port: int) -> None:
    app = server.streamable_http_app()
    wanted = (b"authorization", f"Bearer {os.environ['ACCESS_TOKEN']}".encode())

    async def guarded(scope: Any, receive: Any, send: Any) -> None:
        refusal = import_module("starlette.responses").Response(status_code=401)
        is_allowed = scope["type"] != "http" or wanted in scope["headers"]
        await (app if is_allowed else refusal)(scope, receive, send)

    import_module("uvicorn").run(guarded, host="127.0.0.1", port=port, log_level="error")


if not IS_OLD:
    server.middleware.append(pages_and_generation)
if options.port:
    serve_http(options.port)
else:
    server.run()
