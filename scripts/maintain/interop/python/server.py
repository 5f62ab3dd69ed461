"""A small server on the Python SDK. It serves stdio, or with --http a free port on 127.0.0.1."""

import socket
import sys
from typing import Annotated

import uvicorn
from mcp.server.mcpserver import Context, Elicit, MCPServer, Resolve
from pydantic import BaseModel

server = MCPServer("shop-stock", version="0.1.0", log_level="WARNING")


class Stock(BaseModel):
    in_stock: int


@server.tool()
def get_stock_level(sku: str) -> Stock:
    """Look up how many of one product are in stock."""
    if sku != "K-101":
        raise RuntimeError("The stock database refused user shop_admin.")
    return Stock(in_stock=12)


class Confirmation(BaseModel):
    confirm: bool


def ask(sku: str) -> Elicit[Confirmation]:
    return Elicit(f"Write off {sku}?", Confirmation)


@server.tool()
def write_off(sku: str, answer: Annotated[Confirmation, Resolve(ask)]) -> str:
    """Write a product off, once the user has confirmed."""
    return f"{sku} written off" if answer.confirm else f"{sku} kept"


@server.tool()
async def count_shelves(ctx: Context) -> str:
    """Count three shelves, and report each."""
    for shelf in (1, 2, 3):
        await ctx.report_progress(shelf, 3)
    return "counted"


@server.resource("shop://stock/{sku}")
def stock_note(sku: str) -> str:
    return f"A note on {sku}"


if "--http" in sys.argv:
    listener = socket.create_server(("127.0.0.1", 0))
    print(f"Serving MCP at http://127.0.0.1:{listener.getsockname()[1]}/mcp", file=sys.stderr)
    uvicorn.Server(uvicorn.Config(server.streamable_http_app(), log_level="warning")).run([listener])
else:
    server.run()
