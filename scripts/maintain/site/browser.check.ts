// Reads the built site in a real browser. Screenshots go to .cache/screenshots.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { launchChromium } from "#lib/system/testing/browser";
import { drawMermaid } from "#lib/wire/mermaid";
import { inWorkbook } from "../../workbook/paths.ts";
import { serveSite, SITE } from "./site.ts";

const LESSON = "/chapters/01-end-to-end/";

await using browser = await launchChromium();
await using site = await serveSite(0);

/** Runs `read` on a new page, and fails if the page had an error or reached for the network. */
async function withPage(width: number, read: (page: Page) => Promise<void>): Promise<void> {
  await using context = await browser.newContext({
    baseURL: site.url,
    viewport: { width, height: 900 },
    permissions: ["clipboard-read", "clipboard-write"],
  });
  const faults: string[] = [];
  await context.route(
    (url) => url.origin !== site.url,
    (route) => {
      faults.push(`asked for ${route.request().url()}`);
      return route.abort();
    },
  );
  const page = await context.newPage();
  page.on("pageerror", (error) => faults.push(`${page.url()}: ${error.message}`));
  page.on(
    "console",
    (log) => log.type() === "error" && faults.push(`${page.url()}: ${log.text()}`),
  );
  await read(page);
  assert.deepEqual(faults, []);
}

await test("every page fits a phone, draws its diagrams and links to real headings", () =>
  withPage(390, async (page) => {
    const paths = readdirSync(SITE, { recursive: true, encoding: "utf8" })
      .filter((file) => file.endsWith(".html") && file !== "404.html")
      .map((file) => `/${file.replaceAll("\\", "/").replace(/index\.html$/, "")}`);
    const targets = new Set(paths);
    const links: string[] = [];

    for (const path of paths) {
      await page.goto(path, { waitUntil: "networkidle" });
      for (const diagram of await page.locator(".diagram").all()) {
        await diagram.locator("svg .messageText").first().waitFor({ state: "attached" });
      }
      const width = await page.evaluate(() => document.documentElement.scrollWidth);
      assert.ok(width <= 390, `${path} is ${width} pixels wide`);

      const found = await page.evaluate(() => ({
        ids: [...document.querySelectorAll("[id]")].map(({ id }) => id),
        hrefs: [...document.links].map(({ href }) => href),
      }));
      for (const id of found.ids) targets.add(`${path}#${id}`);
      links.push(...found.hrefs.filter((href) => href.startsWith(site.url)));
    }
    const local = links.map((href) => decodeURI(href.slice(site.url.length)));
    const dead = local.filter((link) => !targets.has(link.replace(/index\.html|#$/g, "")));
    assert.deepEqual([...new Set(dead)], []);
  }));

await test("search finds a lesson, and previous and next follow the course", () =>
  withPage(1440, async (page) => {
    await page.goto("/", { waitUntil: "networkidle" });
    await page.getByRole("button", { name: "Search" }).click();
    await page.locator("#localsearch-input").fill("Wrap one endpoint");
    await page.locator(`.result[href^="${LESSON}"]`).first().click();
    await page.locator("h1", { hasText: "1. End to end" }).waitFor();
    for (const [link, title] of [
      ["next", "Exercise 1"],
      ["next", "2. "],
      ["prev", "Exercise 1"],
    ]) {
      await page.locator(`a.pager-link.${link}`).click();
      await page.locator("h1", { hasText: title }).waitFor();
    }
  }));

await test("code is highlighted, and its button copies it", () =>
  withPage(1440, async (page) => {
    await page.goto(LESSON, { waitUntil: "networkidle" });
    const block = page.locator(".language-ts").first();
    const colours = await block
      .locator("code span")
      .evaluateAll((spans) => spans.map((span) => getComputedStyle(span).color));
    assert.ok(new Set(colours).size > 2);

    await block.hover();
    await block.locator("button.copy").click();
    await block.locator("button.copied").waitFor();
    const copied = await page.evaluate(() => navigator.clipboard.readText());
    assert.equal(copied, await block.locator("code").textContent());
  }));

await test("what a server wrote stays text in a trace's diagram", () =>
  withPage(1440, async (page) => {
    const lines = ["a; end", "<b>b</b>", "%%{init: {}}%%", "#35; &amp;", "$$x$$", "wrap: A->>B: é"];
    const entry = { format_version: 1, run: "", at: "", event: "text", from: "server" } as const;
    const source = drawMermaid(lines.map((text) => ({ ...entry, text })));

    await page.addScriptTag({ path: inWorkbook("node_modules/mermaid/dist/mermaid.min.js") });
    await page.evaluate(`mermaid.render("trace", ${JSON.stringify(source)})
      .then(({ svg }) => { document.body.innerHTML = svg; })`);
    assert.deepEqual(
      await page.locator(".noteText").allTextContents(),
      lines.map((text, index) => `${index + 1}. not JSON-RPC: ${text}`),
    );
  }));

for (const width of [1440, 390]) {
  await test(`light and dark differ at ${width} pixels`, () =>
    withPage(width, async (page) => {
      const backgrounds = new Set<string>();
      for (const colorScheme of ["light", "dark"] as const) {
        await page.emulateMedia({ colorScheme });
        await page.goto(LESSON, { waitUntil: "networkidle" });
        backgrounds.add(await page.evaluate(() => getComputedStyle(document.body).backgroundColor));
        const name = inWorkbook(".cache", "screenshots", `${width}-${colorScheme}`);
        await page.screenshot({ path: `${name}-top.png` });
        await page.locator(".diagram svg").first().scrollIntoViewIfNeeded();
        await page.screenshot({ path: `${name}-diagram.png` });
      }
      assert.equal(backgrounds.size, 2);
    }));
}
