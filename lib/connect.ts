// Connects a client the way chapter 1 spells out, for the examples that teach something else.
import { Client, type ClientOptions, type Transport } from "@modelcontextprotocol/client";
import { closing } from "./patterns/closing.ts";

/** The options of a client that can show its user a form. */
export const CAN_ASK: ClientOptions = { capabilities: { elicitation: { form: {} } } };

/** Connects the client `shop-host`, which asks for revision 2026-07-28, over any transport. */
export async function connect(
  transport: Transport,
  options: ClientOptions = {},
): Promise<Client & AsyncDisposable> {
  const client = new Client(
    { name: "shop-host", version: "0.1.0" },
    { versionNegotiation: { mode: "auto" }, ...options },
  );
  await client.connect(transport);
  return closing(client);
}
