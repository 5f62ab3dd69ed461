import { ApiUnanswered } from "../patterns/call-api.ts";
import { ShopRefusal } from "../shop/connection.ts";
import { maskErrors, ToolError } from "../patterns/mask-errors.ts";

const NEXT_STEPS: Record<string, string> = {
  order_not_found: "Check the id, or use find_orders with the customer's email address.",
  bad_cursor: "Search again without a cursor.",
};

/** Like `maskErrors`, but the shop's refusals and silences reach the model as advice. */
export function explainErrors<Args extends unknown[], Result>(
  handler: (...args: Args) => Promise<Result>,
): (...args: Args) => Promise<Result> {
  return maskErrors(async (...args: Args) => {
    try {
      return await handler(...args);
    } catch (error) {
      if (error instanceof ApiUnanswered) {
        const what =
          error.reason === "timeout" ? "The shop did not answer in time." : error.message;
        throw new ToolError(`${what} Try again later.`);
      }
      if (!(error instanceof ShopRefusal)) throw error;
      throw new ToolError(`${error.message} ${NEXT_STEPS[error.code] ?? ""}`.trim());
    }
  });
}
