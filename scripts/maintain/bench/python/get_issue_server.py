"""The new project's get_issue, on the Python SDK, over Streamable HTTP."""

import os
import socket
import sys
from typing import Annotated

import httpx2
import uvicorn
from mcp.server.mcpserver import MCPServer
from pydantic import BaseModel, Field


class Issue(BaseModel):
    number: int
    title: str
    state: str
    body: str


# One client for all calls, so that it keeps its connections, as Node's fetch does.
api = httpx2.AsyncClient(
    base_url=os.environ["API_URL"],
    headers={"Authorization": f"Bearer {os.environ['API_KEY']}"},
    timeout=60,
)
server = MCPServer("my-server", version="0.1.0", log_level="WARNING")


@server.tool(description="Read one issue in full. Use it when you know the issue's number.")
async def get_issue(number: Annotated[int, Field(ge=1)]) -> Issue:
    response = await api.get(f"/issues/{number}")
    return Issue.model_validate_json(response.raise_for_status().content)


listener = socket.create_server(("127.0.0.1", 0))
# asyncio does not set this on a socket that it is handed, and each answer would wait 40 ms.
listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
print(f"Serving MCP at http://127.0.0.1:{listener.getsockname()[1]}/mcp", file=sys.stderr)
app = server.streamable_http_app(json_response=True)
config = uvicorn.Config(app, log_level="warning", timeout_keep_alive=600)
uvicorn.Server(config).run([listener])
