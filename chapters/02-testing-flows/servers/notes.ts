import {
  type McpServer,
  ResourceNotFoundError,
  ResourceTemplate,
} from "@modelcontextprotocol/server";
import { z } from "zod";
import { maskErrors } from "#lib/patterns/mask-errors";
import type { Store } from "./store.ts";

export const SavedNote = z.object({ note_id: z.string(), uri: z.string() });

export function registerNotes(server: McpServer, store: Store): void {
  server.registerTool(
    "save_note",
    {
      description: "Save a note for the packers. Returns the URI at which to read it.",
      inputSchema: z.object({ text: z.string().min(1).max(500) }),
      outputSchema: SavedNote,
    },
    maskErrors(({ text }) => {
      const note_id = store.newId("note");
      store.notes.set(note_id, text);
      return { structuredContent: { note_id, uri: `note://${note_id}` } };
    }),
  );
  server.registerResource(
    "note",
    new ResourceTemplate("note://{id}", { list: undefined }),
    { mimeType: "text/plain" },
    maskErrors((uri, { id }) => {
      const text = store.notes.get(String(id));
      if (text === undefined) throw new ResourceNotFoundError(uri.href);
      return { contents: [{ uri: uri.href, mimeType: "text/plain", text }] };
    }),
  );
}
