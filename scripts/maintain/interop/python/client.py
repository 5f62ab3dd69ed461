"""Uses the finished server through the Python SDK's client, and prints what it saw as JSON.

Its arguments are the server's URL, or the command that starts it.
"""

import asyncio
import json
import sys

from mcp import Client, StdioServerParameters
from mcp.types import ElicitResult, ResourceTemplateReference

ORDER = {"order_id": "O-1873"}


async def main(first: str, *rest: str) -> None:
    questions, progress = [], []

    async def agree(_context, params) -> ElicitResult:
        questions.append(params.message)
        return ElicitResult(action="accept", content={"confirm": True})

    async def on_progress(done, _total, _message) -> None:
        progress.append(done)

    server = StdioServerParameters(command=first, args=list(rest)) if rest else first
    async with Client(server, elicitation_callback=agree) as client:
        tools = await client.list_tools()
        order = await client.call_tool("get_order_status", ORDER)
        unknown = await client.call_tool("get_order_status", {"order_id": "O-7144"})
        before = await client.call_tool("quote_refund", ORDER)
        await client.call_tool("issue_refund", {**ORDER, "amount": "5.00", "reason": "Chipped"})
        after = await client.call_tool("quote_refund", ORDER)
        await client.call_tool("recount_stock", {}, progress_callback=on_progress)
        policy = await client.read_resource("shop://policies/returns")
        prompts = await client.list_prompts()
        completed = await client.complete(
            ResourceTemplateReference(type="ref/resource", uri="shop://orders/{order_id}"),
            {"name": "order_id", "value": "O-1873"},
        )
        refundable = [float(quote.structured_content["amount"]) for quote in (before, after)]
        seen = {
            "revision": client.protocol_version,
            "tools": [tool.name for tool in tools.tools],
            "status": order.structured_content["status"],
            "unknownOrderIsError": unknown.is_error,
            "questions": len(questions),
            "refunded": f"{refundable[0] - refundable[1]:.2f}",
            "progressed": len(progress) > 0,
            "policy": policy.contents[0].text,
            "prompts": [prompt.name for prompt in prompts.prompts],
            "completions": completed.completion.values,
        }
    print(json.dumps(seen))


asyncio.run(main(*sys.argv[1:]))
