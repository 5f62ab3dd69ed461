import { Hono } from "hono";
import { z } from "zod";
import { tryParseJson } from "../../patterns/json.ts";
import { toEuros } from "../money.ts";
import type { ProductRecord, Shop } from "../records.ts";
import type { ShelfCount, StockChanges, StockLevel } from "../schemas.ts";
import { staffOnly } from "./ownership.ts";
import { refuse, valid } from "./refuse.ts";

export const Sku = z
  .string()
  .regex(/^[KG]-\d{3}$/, "A SKU looks like K-101")
  .describe("Such as K-101");
const PRODUCTS_ON_A_SHELF = 8;
export const Search = z.strictObject({ q: z.string().max(100).default("") });
export const ChangesQuery = z.strictObject({ after: z.coerce.number().int().min(0).default(0) });
export const NewLevel = z.strictObject({ in_stock: z.int().min(0).max(1_000_000) });

/** Everything under `/stock`. */
export function stockRoutes(records: Shop): Hono {
  // Each change has the next version. Only a product's latest is kept, so the map stays small.
  let version = 0;
  const changedAt = new Map<string, number>();

  return new Hono()
    .get("/", (c) => {
      const { q } = valid(Search, c.req.query());
      return c.json({ products: records.products.filter(matching(q)).map(present) });
    })
    .get("/changes", (c) => {
      const { after } = valid(ChangesQuery, c.req.query());
      // A version from the future is from before a restart, so anything may have changed.
      const changed = records.products.filter(
        ({ sku }) => after > version || (changedAt.get(sku) ?? 0) > after,
      );
      const changes: StockChanges = { skus: changed.map(({ sku }) => sku), version };
      return c.json(changes);
    })
    .get("/shelves/:shelf", staffOnly, (c) => c.json(countShelf(records, c.req.param("shelf"))))
    .get("/:sku", (c) => c.json(present(findProduct(records, valid(Sku, c.req.param("sku"))))))
    .patch("/:sku", staffOnly, async (c) => {
      const product = findProduct(records, valid(Sku, c.req.param("sku")));
      const { in_stock } = valid(NewLevel, tryParseJson(await c.req.text()));
      if (in_stock !== product.inStock) changedAt.set(product.sku, ++version);
      product.inStock = in_stock;
      return c.json(present(product));
    });
}

function countShelf(records: Shop, given: unknown): ShelfCount {
  const shelves = Math.ceil(records.products.length / PRODUCTS_ON_A_SHELF);
  const shelf = valid(z.coerce.number().int().min(1).max(shelves), given);
  const products = records.products.slice(
    (shelf - 1) * PRODUCTS_ON_A_SHELF,
    shelf * PRODUCTS_ON_A_SHELF,
  );
  return {
    shelf,
    shelves,
    units: products.reduce((sum, product) => sum + product.inStock, 0),
    out_of_stock: products.filter((product) => product.inStock === 0).map(({ sku }) => sku),
  };
}

function findProduct(records: Shop, sku: string): ProductRecord {
  const product = records.products.find((candidate) => candidate.sku === sku);
  return product ?? refuse(404, "product_not_found", `There is no product ${sku}.`);
}

/** A product matches when its name or SKU holds every word of the query, singular or plural. */
function matching(query: string): (product: ProductRecord) => boolean {
  const stems = query
    .toLowerCase()
    .split(/\s+/)
    .map((word) => word.replace(/(?<=\w{3})e?s$/, ""));
  return ({ sku, name }) => stems.every((stem) => `${sku} ${name}`.toLowerCase().includes(stem));
}

function present({ sku, name, priceCents, inStock }: ProductRecord): StockLevel {
  return { sku, name, price: toEuros(priceCents), in_stock: inStock };
}
