// Runs the checks of `doctor --url` on the guarded app, on the bare handler, and on an endpoint
// that asks for a token.
import { examineHttp } from "#lib/doctor/http";
import { printFindings } from "#lib/doctor/report";
import { type App, serveOnLoopback } from "#lib/loopback";
import { createHttpApp } from "#lib/server/http";
import { createServices } from "#lib/server/services";
import { startShopApi } from "#lib/shop/api";

async function examine(title: string, app: App): Promise<void> {
  await using server = await serveOnLoopback(app);
  const { findings } = await examineHttp({ url: `${server.url}/mcp` }, { seconds: 30 });
  console.log(`${title}\n${printFindings(findings)}`);
}

await using api = await startShopApi();
const app = createHttpApp(createServices(api.env));

await examine("The guarded app", app);
await examine("\nThe bare handler", { fetch: (request) => app.handler.fetch(request) });

const challenge =
  'Bearer resource_metadata="https://shop.example/.well-known/oauth-protected-resource/mcp", ' +
  'scope="orders:read"';
await examine("\nAn endpoint that asks for a token", {
  fetch: () => new Response(null, { status: 401, headers: { "WWW-Authenticate": challenge } }),
});
