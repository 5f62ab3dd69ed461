// The new project as a Cloudflare Worker. Save it in src, and change its five "#lib" imports:
// "#lib/template/http" becomes "./http.ts", and "#lib/patterns/listen" "../patterns/listen.ts".
import { z } from "zod";
import { CLAIM_SECONDS, type Claims } from "#lib/patterns/act-once";
import type { HttpApp } from "#lib/patterns/listen";
import { createHttpApp } from "#lib/template/http";
import { createServices } from "#lib/template/services";
import { readSettings } from "#lib/template/settings";

// Only what this file uses of the runtime's types. `wrangler types` writes them all.
interface Storage {
  get(key: string): Promise<string | undefined>;
  put(key: string, value: string): Promise<void>;
  setAlarm(time: number): Promise<void>;
  deleteAll(): Promise<void>;
}
interface Namespace {
  getByName(name: string): { fetch: typeof fetch };
}
type Env = Record<string, string | undefined> & { CLAIMS: Namespace };

const Earlier = z.string().nullable();

/** A Durable Object for each confirmation. While it waits for its storage, no other request runs. */
export class Claim {
  readonly #storage: Storage;

  constructor({ storage }: { storage: Storage }) {
    this.#storage = storage;
  }

  /** POST claims, and PUT saves a result. */
  async fetch(request: Request): Promise<Response> {
    const result = await request.text();
    const earlier = await this.#storage.get("result");
    if (earlier === undefined || request.method === "PUT") {
      await this.#storage.put("result", result);
      await this.#storage.setAlarm(Date.now() + CLAIM_SECONDS * 1000);
    }
    return Response.json(earlier ?? null);
  }

  alarm(): Promise<void> {
    return this.#storage.deleteAll();
  }
}

function claimsIn({ CLAIMS }: Env): Claims {
  async function send(id: string, method: string, body: string): Promise<string | null> {
    const response = await CLAIMS.getByName(id).fetch("https://claim/", { method, body });
    return Earlier.parse(await response.json());
  }
  return {
    claim: (id) => send(id, "POST", ""),
    async save(id, result) {
      await send(id, "PUT", result);
    },
  };
}

async function start(env: Env): Promise<HttpApp> {
  const { STATE_KEY: stateKey = "", ...variables } = env;
  if (stateKey.length < 32) throw new Error("STATE_KEY must have at least 32 characters");
  const settings = readSettings(variables);
  const services = { ...(await createServices(settings)), stateKey, claims: claimsIn(env) };
  // The next request may reach another copy of the Worker, so there are no 2025 sessions.
  return createHttpApp(services, settings, { sessions: { total: 0 } });
}

let app: HttpApp | undefined;

export default {
  async fetch(request: Request, env: Env): Promise<Response> {
    app ??= await start(env);
    return app.fetch(request);
  },
};
