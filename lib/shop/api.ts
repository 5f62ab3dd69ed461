// The shop's HTTP API: the system of record, which knows nothing of MCP.
import { createHash, randomUUID, timingSafeEqual } from "node:crypto";
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { type Loopback, serveOnLoopback } from "../loopback.ts";
import { shopDocument } from "./api/openapi.ts";
import { orderRoutes } from "./api/orders.ts";
import { policyRoutes } from "./api/policies.ts";
import { refundRoutes } from "./api/refunds.ts";
import { refuse } from "./api/refuse.ts";
import { stockRoutes } from "./api/stock.ts";
import { generateShop } from "./generate.ts";
import type { Shop } from "./records.ts";

const MAX_BODY_KIB = 16;

/** The API over one shop's records. Every request needs `key` in its `X-API-Key` header. */
export function createShopApi(key: string, records: Shop = generateShop()): Hono {
  return new Hono()
    .use(async (c, next) => {
      if (!timingSafeEqual(digest(c.req.header("X-API-Key") ?? ""), digest(key))) {
        refuse(401, "unauthorized", "Send the shop's key in the X-API-Key header.");
      }
      await next();
    })
    .on(
      ["POST", "PATCH"],
      "*",
      bodyLimit({
        maxSize: MAX_BODY_KIB * 1024,
        onError: () => refuse(413, "too_large", `A body is at most ${MAX_BODY_KIB} KiB.`),
      }),
    )
    .get("/openapi.json", (c) => c.json(shopDocument()))
    .route("/orders", orderRoutes(records))
    .route("/stock", stockRoutes(records))
    .route("/refunds", refundRoutes(records))
    .route("/policies", policyRoutes())
    .notFound((c) => c.json({ error: "no_such_route", reason: "The API has no such route." }, 404));
}

export interface RunningShop extends Loopback {
  key: string;
  /** The records behind the API, for counting what a request changed. */
  records: Shop;
  /** The variables that a server needs in order to reach this API. */
  env: { SHOP_API_URL: string; SHOP_API_KEY: string };
}

/** Stands in front of the API, to watch, delay or break its answers. `answer` asks the real API. */
export type Intercept = (
  request: Request,
  answer: () => Promise<Response>,
) => Response | Promise<Response>;

/** Serves a fresh shop on 127.0.0.1, on a free port and with a new key. */
export async function startShopApi(
  intercept: Intercept = (_request, answer) => answer(),
): Promise<RunningShop> {
  const key = randomUUID();
  const records = generateShop();
  const api = createShopApi(key, records);
  const server = await serveOnLoopback({
    fetch: (request) => intercept(request, async () => api.fetch(request)),
  });
  return { ...server, key, records, env: { SHOP_API_URL: server.url, SHOP_API_KEY: key } };
}

/** Hashing first gives `timingSafeEqual` the equal lengths that it needs. */
function digest(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}
