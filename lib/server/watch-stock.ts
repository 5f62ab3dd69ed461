// Turns the API's stock changes into notifications. Run one watcher in each process:
//   over HTTP   watchStock(services, (uri) => handler.notify.resourceUpdated(uri))
//   on stdio    see stdio-server.ts
import { setTimeout as sleep } from "node:timers/promises";
import { closing } from "../patterns/closing.ts";
import { ShopClient } from "../shop/client.ts";
import { messageOf } from "../patterns/text.ts";
import { stockUri } from "./resources/stock.ts";
import type { Services } from "./services.ts";

export interface StockWatcher extends AsyncDisposable {
  /** Stops watching, and cancels the request that is open. */
  close(): Promise<void>;
}

/** Asks the API what has changed, again and again, and gives `notify` each resource's URI. */
export function watchStock(
  services: Pick<Services, "shop">,
  notify: (uri: string) => unknown,
  everyMs = 1_000,
): StockWatcher {
  const shop = new ShopClient(services.shop);
  const stop = new AbortController();

  async function watch(signal: AbortSignal): Promise<void> {
    let version = 0;
    let failing = false;
    while (!signal.aborted) {
      try {
        await sleep(everyMs, undefined, { signal });
        const changes = await shop.stockChanges(version, signal);
        for (const sku of changes.skus) await notify(stockUri(sku));
        // The version moves only after success, so an outage delays changes and loses none.
        version = changes.version;
        failing = false;
      } catch (error) {
        if (!failing && !signal.aborted) console.error(`Cannot watch stock: ${messageOf(error)}`);
        failing = true;
      }
    }
  }

  const stopped = watch(stop.signal);
  return closing({
    close: () => {
      stop.abort();
      return stopped;
    },
  });
}
