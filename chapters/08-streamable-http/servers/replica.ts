// One replica of the finished server. It prints its address, and serves until SIGTERM.
import { createHttpApp } from "#lib/server/http";
import { listen } from "#lib/patterns/listen";
import { createServices } from "#lib/server/services";
import { watchStock } from "#lib/server/watch-stock";

const services = createServices(process.env);
const app = createHttpApp(services);
const server = await listen(app);
const watcher = watchStock(services, (uri) => app.handler.notify.resourceUpdated(uri));
process.once("SIGTERM", () => void server.shutDown().then(() => watcher.close()));
console.log(server.url);
