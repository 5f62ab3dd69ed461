import { serveStatic } from "@hono/node-server/serve-static";
import { Hono } from "hono";
import { type Loopback, serveOnLoopback } from "#lib/loopback";
import { inWorkbook } from "../../workbook/paths.ts";

/** Where `npm run site:build` puts the site. */
export const SITE = inWorkbook(".cache", "site");

/** Serves the built site. VitePress's own preview would listen on every interface. */
export function serveSite(port: number): Promise<Loopback> {
  return serveOnLoopback(new Hono().use(serveStatic({ root: SITE })), port);
}
