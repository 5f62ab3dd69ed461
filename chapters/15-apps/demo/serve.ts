// Serves the order card in a small host, against a fresh shop, until Ctrl-C.
import { stopSignal } from "#lib/patterns/listen";
import { createServices } from "#lib/server/services";
import { startShopApi } from "#lib/shop/api";
import { buildCardServer } from "../servers/card-server.ts";
import { serveHostSite } from "./host-site.ts";

await using api = await startShopApi();
const services = createServices(api.env);
await using site = await serveHostSite(() => buildCardServer(services));

const stopped = stopSignal();
console.log(`Open ${site.url}/ in a browser. Ctrl-C stops.`);
await stopped;
