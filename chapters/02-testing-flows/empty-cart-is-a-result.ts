// A tool that fails returns a result with isError. Only a protocol error makes the client throw.
import { z } from "zod";
import { connectTestClient } from "#lib/patterns/test-client";
import { messageOf } from "#lib/patterns/text";
import { buildV1Server } from "./servers/cart-server-v1.ts";
import { buildServer } from "./servers/cart-server.ts";
import { newStore } from "./servers/store.ts";
import { connectV1 } from "./testing/linked-pair.ts";

const Result = z.object({
  isError: z.boolean().optional(),
  content: z.tuple([z.object({ text: z.string() })]),
});

async function show(label: string, call: Promise<unknown>): Promise<void> {
  const outcome = await call.then(
    (result) => {
      const { isError, content } = Result.parse(result);
      return `returned, isError ${isError}: ${content[0].text}`;
    },
    (error: unknown) => {
      const { code } = z.object({ code: z.number() }).parse(error);
      return `threw, code ${code}: ${messageOf(error)}`;
    },
  );
  console.log(`  ${label} ${outcome}`);
}

const store = newStore();
store.carts.set("cart-1", []);
await using v2 = await connectTestClient(() => buildServer(store));
await using v1 = await connectV1(buildV1Server(store));

const mistakes = {
  "An empty cart": { name: "checkout", arguments: { cart_id: "cart-1" } },
  "A missing argument": { name: "checkout", arguments: {} },
  "An unknown tool": { name: "check_out", arguments: { cart_id: "cart-1" } },
};
for (const [title, call] of Object.entries(mistakes)) {
  console.log(title);
  await show("v2", v2.callTool(call));
  await show("v1", v1.callTool(call));
}
