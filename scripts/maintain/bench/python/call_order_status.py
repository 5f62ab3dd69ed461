"""Chapter 1's call-order-status, on the Python SDK: the same two launches and four calls.

It does not start the shop's API. It reads SHOP_API_URL and SHOP_API_KEY.
"""

import asyncio
import os
import sys
from pathlib import Path

from mcp import Client, StdioServerParameters
from mcp.types import Implementation

SERVER = str(Path(__file__).with_name("order_status_server.py"))


def connect(env: dict[str, str]) -> Client:
    server = StdioServerParameters(command=sys.executable, args=[SERVER], env=env)
    return Client(server, client_info=Implementation(name="shop-host", version="0.1.0"))


async def look_up(client: Client, order_id: str) -> None:
    result = await client.call_tool("get_order_status", {"order_id": order_id})
    text = "\n".join(block.text for block in result.content if block.type == "text")
    print(f"{order_id} {'failed' if result.is_error else 'found'}: {text}")


async def main() -> None:
    env = {name: os.environ.get(name, "") for name in ("SHOP_API_URL", "SHOP_API_KEY")}
    if not all(env.values()):
        sys.exit("Set SHOP_API_URL and SHOP_API_KEY.")

    async with connect(env) as client:
        print(f"revision: {client.protocol_version}")
        print(f"server: {client.server_info.name}\n")

        await look_up(client, "O-2476")
        await look_up(client, "O-7144")
        await look_up(client, "../refunds")

        print("\nA server launched without its environment")
        async with connect({}) as unconfigured:
            await look_up(unconfigured, "O-2476")


asyncio.run(main())
