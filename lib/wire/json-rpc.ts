import { z } from "zod";

const jsonrpc = z.literal("2.0");
const Id = z.union([z.string(), z.number()]);
export const Fields = z.record(z.string(), z.unknown());

/** A request or a notification, a result, or an error. */
export const JsonRpcMessage = z.union([
  z.object({ jsonrpc, id: Id.optional(), method: z.string(), params: Fields.optional() }),
  z.object({ jsonrpc, id: Id, result: Fields }),
  z.object({ jsonrpc, id: Id.nullish(), error: z.object({ code: z.int(), message: z.string() }) }),
]);
export type JsonRpcMessage = z.infer<typeof JsonRpcMessage>;
