import { expect, test } from "vitest";
import { connectTestClient } from "#lib/patterns/test-client";
import { buildServer } from "./servers/cart-server.ts";
import { SavedNote } from "./servers/notes.ts";
import { newStore } from "./servers/store.ts";
import { step } from "./testing/client.ts";

test("flow: a note reads back as it was written", async () => {
  const store = newStore();
  await using client = await connectTestClient(() => buildServer(store));

  const text = "Für Zoë:\nwrap the jar twice.";
  const { uri } = SavedNote.parse(await step(client, "save_note", { text }));
  await step(client, "save_note", { text: "A later note must not replace it." });

  expect((await client.readResource({ uri })).contents).toMatchObject([{ uri, text }]);
  await expect(client.readResource({ uri: "note://none" })).rejects.toMatchObject({ code: -32602 });
});
