// Writes a note through a tool, and reads it back through the resource template note://{id}.
import { ProtocolError } from "@modelcontextprotocol/client";
import { connectTestClient } from "#lib/patterns/test-client";
import { buildServer } from "./servers/cart-server.ts";
import { SavedNote } from "./servers/notes.ts";
import { counting, newStore } from "./servers/store.ts";
import { step } from "./testing/client.ts";

const store = newStore(counting());
await using client = await connectTestClient(() => buildServer(store));

const { resourceTemplates } = await client.listResourceTemplates();
console.log(`templates: ${resourceTemplates.map(({ uriTemplate }) => uriTemplate).join(", ")}`);

const saved = SavedNote.parse(await step(client, "save_note", { text: "Wrap the jar twice." }));
console.log(`save_note: ${JSON.stringify(saved)}`);

for (const uri of [saved.uri, "note://note-99"]) {
  try {
    const { contents } = await client.readResource({ uri });
    console.log(`read ${uri}: ${JSON.stringify(contents)}`);
  } catch (error) {
    if (!(error instanceof ProtocolError)) throw error;
    console.log(`read ${uri}: threw, code ${error.code}: ${error.message}`);
  }
}
