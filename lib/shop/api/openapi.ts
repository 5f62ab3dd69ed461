// The API's OpenAPI document, made from the schemas that its routes validate with.
import { z } from "zod";
import * as sent from "../schemas.ts";
import * as orders from "./orders.ts";
import * as refunds from "./refunds.ts";
import * as stock from "./stock.ts";

interface Parts {
  path?: Record<string, z.ZodType>;
  query?: z.ZodObject;
  header?: Record<string, z.ZodType>;
  body?: z.ZodType;
}

export function shopDocument(): Record<string, unknown> {
  const sku = { path: { sku: stock.Sku } };
  const products = z.object({ products: z.array(sent.StockLevel) });
  const paid = z.object({ refunds: z.array(sent.Refund) });
  const paths = {
    "/orders": {
      get: op("searchOrders", "Search orders", sent.OrderPage, { query: orders.Search }),
    },
    "/orders/{id}": {
      get: op("getOrder", "Get an order", sent.Order, { path: { id: orders.OrderId } }),
    },
    "/stock": { get: op("searchStock", "Search products", products, { query: stock.Search }) },
    "/stock/changes": {
      get: op("listStockChanges", "List changed products", sent.StockChanges, {
        query: stock.ChangesQuery,
      }),
    },
    "/stock/shelves/{shelf}": {
      get: op("countShelf", "Count a shelf", sent.ShelfCount, { path: { shelf: z.int().min(1) } }),
    },
    "/stock/{sku}": {
      get: op("getStock", "Get a stock level", sent.StockLevel, sku),
      patch: op("setStock", "Set a stock level", sent.StockLevel, { ...sku, body: stock.NewLevel }),
    },
    "/refunds": {
      get: op("listRefunds", "List refunds", paid, { query: refunds.ListQuery }),
      post: op("createRefund", "Pay a refund", sent.Refund, {
        header: { "Idempotency-Key": refunds.IdempotencyKey },
        body: refunds.NewRefund,
      }),
    },
    "/refunds/quote": {
      get: op("quoteRefund", "Quote a refund", sent.RefundQuote, { query: refunds.QuoteQuery }),
    },
    "/policies/{name}": {
      get: op("getPolicy", "Get a policy", sent.Policy, {
        path: { name: z.enum(sent.POLICY_NAMES) },
      }),
    },
    "/policies/returns/form": { get: op("getReturnsForm", "Get the returns form", sent.ShopFile) },
  };
  return {
    openapi: "3.1.0",
    info: { title: "Fernhill Supply", version: "1.0.0" },
    security: [{ key: [] }],
    components: { securitySchemes: { key: { type: "apiKey", in: "header", name: "X-API-Key" } } },
    paths,
  };
}

function op(operationId: string, summary: string, answer: z.ZodType, parts: Parts = {}): object {
  const places = { path: parts.path, query: parts.query?.shape, header: parts.header };
  const parameters = Object.entries(places).flatMap(([place, shape = {}]) =>
    Object.entries<z.ZodType>(shape).map(([name, schema]) => ({
      name,
      in: place,
      required: !schema.safeParse(undefined).success,
      schema: jsonSchema(schema),
    })),
  );
  return {
    operationId,
    summary,
    parameters,
    ...(parts.body && { requestBody: { required: true, content: json(parts.body) } }),
    responses: {
      "2XX": { description: "Success", content: json(answer) },
      "4XX": { description: "A refusal", content: json(sent.Refusal) },
    },
  };
}

function json(schema: z.ZodType): object {
  return { "application/json": { schema: jsonSchema(schema) } };
}

function jsonSchema(schema: z.ZodType): object {
  const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, { io: "input" });
  return rest;
}
