"""Chapter 1's order-status-server, on the Python SDK."""

import os
from typing import Annotated
from urllib.parse import quote

import httpx2
from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import BaseModel, Field


class OrderSummary(BaseModel):
    order_id: str
    status: str
    shipped_on: str | None
    tracking_number: str | None
    total: str


async def fetch_order(order_id: str) -> OrderSummary:
    url, key = os.environ.get("SHOP_API_URL"), os.environ.get("SHOP_API_KEY")
    if not url or not key:
        raise RuntimeError("Set SHOP_API_URL and SHOP_API_KEY.")

    async with httpx2.AsyncClient(headers={"X-API-Key": key}, timeout=5) as http:
        response = await http.get(f"{url}/orders/{quote(order_id, safe='')}")
    if response.status_code == 404:
        raise ToolError(f"There is no order {order_id}. Ask the customer to check the id.")
    if not response.is_success:
        raise RuntimeError(f"The shop's API answered {response.status_code}.")
    return OrderSummary.model_validate_json(response.content)


# Chapter 1's server logs only its failures.
server = MCPServer("shop-orders", version="0.1.0", log_level="WARNING")


@server.tool(
    description="Look up one order by its id, such as O-1873. Use it when a customer asks where "
    "an order is. Returns the status, shipping date, tracking number and total.",
    structured_output=False,
)
async def get_order_status(order_id: Annotated[str, Field(pattern=r"^O-[0-9]{4}$")]) -> str:
    return (await fetch_order(order_id)).model_dump_json()


server.run()
