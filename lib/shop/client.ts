// A typed client for the shop's API. Every answer is parsed, so an unknown field goes no further.
import { z } from "zod";
import { type ApiRequest, pathSegment } from "../patterns/call-api.ts";
import type { ShopConnection } from "./connection.ts";
import {
  Order,
  OrderPage,
  type OrderStatus,
  Policy,
  Refund,
  RefundQuote,
  ShelfCount,
  ShopFile,
  StockChanges,
  StockLevel,
} from "./schemas.ts";

export interface OrderSearch {
  customer_email?: string;
  status?: OrderStatus;
  id_prefix?: string;
  limit?: number;
  cursor?: string;
}

export interface NewRefund {
  order_id: string;
  amount: string;
  reason: string;
}

const Products = z.object({ products: z.array(StockLevel) });

export class ShopClient {
  readonly #send: ShopConnection;
  readonly #identity: Record<string, string>;

  /** With a `customerId`, the API shows this client only that customer's orders. */
  constructor(connection: ShopConnection, customerId?: string) {
    this.#send = connection;
    this.#identity = customerId === undefined ? {} : { "X-Customer-Id": customerId };
  }

  order(id: string, signal?: AbortSignal): Promise<Order> {
    return this.#ask(Order, { path: `/orders/${pathSegment(id)}`, signal });
  }

  searchOrders(search: OrderSearch, signal?: AbortSignal): Promise<OrderPage> {
    return this.#ask(OrderPage, { path: `/orders?${query(search)}`, signal });
  }

  async searchStock(q: string, signal?: AbortSignal): Promise<StockLevel[]> {
    return (await this.#ask(Products, { path: `/stock?${query({ q })}`, signal })).products;
  }

  stock(sku: string, signal?: AbortSignal): Promise<StockLevel> {
    return this.#ask(StockLevel, { path: `/stock/${pathSegment(sku)}`, signal });
  }

  setStock(sku: string, inStock: number, signal?: AbortSignal): Promise<StockLevel> {
    const body = { in_stock: inStock };
    return this.#ask(StockLevel, {
      method: "PATCH",
      path: `/stock/${pathSegment(sku)}`,
      body,
      signal,
    });
  }

  stockChanges(after: number, signal?: AbortSignal): Promise<StockChanges> {
    return this.#ask(StockChanges, { path: `/stock/changes?${query({ after })}`, signal });
  }

  countShelf(shelf: number, signal?: AbortSignal): Promise<ShelfCount> {
    return this.#ask(ShelfCount, { path: `/stock/shelves/${shelf}`, signal });
  }

  policy(name: string, signal?: AbortSignal): Promise<Policy> {
    return this.#ask(Policy, { path: `/policies/${pathSegment(name)}`, signal });
  }

  returnsForm(signal?: AbortSignal): Promise<ShopFile> {
    return this.#ask(ShopFile, { path: "/policies/returns/form", signal });
  }

  quoteRefund(
    of: { order_id: string; amount?: string },
    signal?: AbortSignal,
  ): Promise<RefundQuote> {
    const path = `/refunds/quote?${query({ order_id: of.order_id, amount: of.amount })}`;
    return this.#ask(RefundQuote, { path, signal });
  }

  /** However often one key is sent, the API makes one refund. */
  createRefund(body: NewRefund, idempotencyKey: string, signal?: AbortSignal): Promise<Refund> {
    const headers = { "Idempotency-Key": idempotencyKey };
    return this.#ask(Refund, { method: "POST", path: "/refunds", headers, body, signal });
  }

  async #ask<T>(answer: z.ZodType<T>, request: ApiRequest): Promise<T> {
    const headers = { ...request.headers, ...this.#identity };
    return answer.parse(await this.#send({ ...request, headers }));
  }
}

function query(fields: object): string {
  const params = new URLSearchParams();
  for (const [name, value] of Object.entries(fields)) {
    if (value !== undefined) params.set(name, String(value));
  }
  return params.toString();
}
