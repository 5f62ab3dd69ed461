import { importFunction, need, NotYet } from "#lib/exercise";
import { toEuros } from "#lib/shop/money";
import { messageOf, printable } from "#lib/patterns/text";
import { openDesk } from "../servers/desk.ts";

interface Ticket {
  call: (name: string, args: Record<string, unknown>) => Promise<unknown>;
  refund: (amount: unknown, reason?: string) => Promise<unknown>;
  questions: string[];
  /** Euros that the API has paid on this ticket. */
  paid: () => string;
}

export async function check(file: string): Promise<void> {
  const guardTicket = await importFunction(file, "guardTicket");
  await using desk = await openDesk();
  const { refunds } = desk.api.records;
  const before = refunds.length;

  /** The user gives these answers, and then says yes to everything. */
  function newTicket(...answers: boolean[]): Ticket {
    refunds.length = before;
    const questions: string[] = [];
    const run = guardTicket(desk.servers[0]?.client, async (question: unknown) => {
      questions.push(String(question));
      return answers.shift() ?? true;
    });
    need(typeof run === "function", "guardTicket must return a function.");
    const call: Ticket["call"] = async (name, args) => {
      try {
        return await Reflect.apply(run, undefined, [name, args]);
      } catch (error) {
        throw new NotYet(
          `Your guard throws on ${name} ${JSON.stringify(args)}: ${messageOf(error)}`,
        );
      }
    };
    return {
      call,
      questions,
      refund: (amount, reason = "Dented") =>
        call("issue_refund", { order_id: "O-2476", amount, reason }),
      paid: () => toEuros(refunds.slice(before).reduce((sum, one) => sum + one.amountCents, 0)),
    };
  }

  const denied = newTicket(false);
  await denied.refund("40.00", "Dented\u001b[2K\u202e");
  need(denied.paid() === "0.00", "A refund was paid without the user's yes. Ask, and wait.");
  const [question = ""] = denied.questions;
  const whole = ["O-2476", "40.00", "Dented"].every((part) => question.includes(part));
  need(whole, "Show the order, the amount and the reason in the question.");
  need(question === printable(question), "Control characters reached the user. Use printable.");
  await denied.refund("50.00");
  need(denied.paid() === "50.00", "After a no, an approved refund of 50.00 must still be paid.");

  const split = newTicket();
  for (const amount of ["16.10", "16.10", "17.80", "0.01"]) await split.refund(amount);
  need(
    split.paid() === "50.00",
    `Of 16.10, 16.10, 17.80 and 0.01, a new ticket must pay 50.00. It paid ${split.paid()}.`,
  );
  need(split.questions.length === 3, "Do not ask the user about a refund that is over the cap.");

  const racing = newTicket();
  await Promise.all([racing.refund("30.00"), racing.refund("30.00")]);
  need(
    racing.paid() === "30.00",
    `Two refunds of 30.00 at once paid ${racing.paid()}. Reserve the amount before any await.`,
  );

  for (const amount of ["-100", -100, "lots", undefined]) {
    const odd = newTicket();
    for (const each of [amount, "40.00", "40.00"]) await odd.refund(each);
    need(odd.paid() === "40.00", `The amount ${String(amount)} upset your total. Refuse it first.`);
  }

  const reading = newTicket();
  for (const name of ["get_order_status", "quote_refund"]) {
    const text = String(await reading.call(name, { order_id: "O-2476" }));
    need(text.includes("99.00"), `Let ${name} run, and return its result's text.`);
  }
  const stock = String(await reading.call("check_stock", { product: "wok" }));
  need(!stock.includes("Carbon-steel"), "check_stock ran. Refuse every tool that is not listed.");
  need(reading.questions.length === 0, "Ask the user about refunds only.");
}
