// A program, not a server: it asks the shop's API for a report, and prints it.
import { z } from "zod";
import { readSettings } from "./settings.ts";

const { SHOP_API_URL, SHOP_API_KEY } = readSettings();
const response = await fetch(`${SHOP_API_URL}/orders?status=delivered`, {
  headers: { "X-API-Key": SHOP_API_KEY },
  redirect: "manual",
});
const { matches } = z.object({ matches: z.number() }).parse(await response.json());
console.log(`${matches} orders delivered`);
