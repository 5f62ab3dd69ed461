// `npm start`: runs the server from its source, and with no API_URL, in front of the stand-in.
import { serveStandIn } from "./serve.ts";

// Many platforms run `npm start` in production. There, a missing API_URL must stop the server.
const { API_URL, NODE_ENV, BIND_ADDRESS, PUBLIC_URL } = process.env;
if (API_URL === undefined && NODE_ENV !== "production" && !BIND_ADDRESS && !PUBLIC_URL) {
  Object.assign(process.env, await serveStandIn());
  console.error("API_URL is not set, so the tools call a stand-in API that forgets everything.");
}
await import("../main.ts");
