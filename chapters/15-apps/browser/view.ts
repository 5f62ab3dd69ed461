// The order card, as it runs in its frame.
import { App, applyDocumentTheme } from "@modelcontextprotocol/ext-apps";
import { textOf } from "#lib/patterns/results";
import { messageOf } from "#lib/patterns/text";
import { toCents, toEuros } from "#lib/shop/money";
import type { Refund } from "#lib/shop/schemas";
import { Card, drawCard } from "../view/card.ts";
import { balanceOf, requestRefund, tellModel } from "../view/refund.ts";
import { element } from "./element.ts";

const app = new App({ name: "order-card", version: "0.1.0" });
const [start, refund] = [element("start", HTMLButtonElement), element("refund", HTMLButtonElement)];
const [amount, reason] = [element("amount", HTMLInputElement), element("reason", HTMLInputElement)];
const form = element("form", HTMLFieldSetElement);
const notice = element("notice", HTMLElement);
const paid: Refund[] = [];

async function show(card: Card): Promise<void> {
  element("card", HTMLElement).innerHTML = await drawCard(card);
  form.hidden = true;
  start.hidden = false;

  onPress(start, async () => {
    amount.value = (await balanceOf(app, card.order_id)).refundable;
    form.hidden = false;
    start.hidden = true;
  });
  onPress(refund, async () => {
    const asked = { order_id: card.order_id, amount: amount.value, reason: reason.value };
    const made = await requestRefund(app, asked);
    paid.push(made);
    await show({ ...card, refunded: toEuros(toCents(card.refunded) + toCents(made.amount)) });
    notice.textContent = `Refund ${made.refund_id} is paid.`;
    await tellModel(app, paid);
  });
}

/** The button is off while it works, so a double click is one request. */
function onPress(button: HTMLButtonElement, work: () => Promise<void>): void {
  button.onclick = () => {
    button.disabled = true;
    notice.textContent = "";
    work()
      .catch((error: unknown) => (notice.textContent = messageOf(error)))
      .finally(() => (button.disabled = false));
  };
}

// The host sends the result straight after the greeting, so set the handlers before connecting.
app.ontoolresult = (result) => {
  if (result.isError) notice.textContent = textOf(result);
  else void show(Card.parse(result.structuredContent));
};
app.onhostcontextchanged = ({ theme }) => theme && applyDocumentTheme(theme);
await app.connect();
applyDocumentTheme(app.getHostContext()?.theme ?? "light");
