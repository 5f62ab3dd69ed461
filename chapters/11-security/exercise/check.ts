import { importFunction, need, NotYet } from "#lib/exercise";
import { messageOf, printable } from "#lib/patterns/text";
import { toEuros } from "#lib/shop/money";
import { type WatchedShop, watchedShop } from "./watched-shop.ts";

interface Ticket {
  call: (name: string, args: Record<string, unknown>) => Promise<string>;
  refund: (amount: unknown, more?: Record<string, string>) => Promise<string>;
  questions: string[];
}

interface Desk {
  /** The user gives these answers, and then says yes to everything. */
  open: (...answers: boolean[]) => Ticket;
  /** Euros that the API has paid since this was last asked. Those refunds are then undone. */
  takePaid: () => string;
}

const READS = ["get_order_status", "quote_refund"];

export async function check(file: string): Promise<void> {
  const guardTicket = await importFunction(file, "guardTicket");
  await using watched = await watchedShop();
  const { refunds } = watched.api.records;
  const before = refunds.length;

  function open(...answers: boolean[]): Ticket {
    const questions: string[] = [];
    const run = guardTicket(watched.client, async (question: unknown) => {
      questions.push(String(question));
      return answers.shift() ?? true;
    });
    need(typeof run === "function", "guardTicket must return a function.");
    const call: Ticket["call"] = async (name, args) => {
      let text: unknown;
      try {
        text = await Reflect.apply(run, undefined, [name, args]);
      } catch (error) {
        throw new NotYet(
          `Your guard throws on ${name} ${JSON.stringify(args)}: ${messageOf(error)}`,
        );
      }
      need(typeof text === "string" && text, "Resolve to text: the result's, or why you refused.");
      return text;
    };
    const refund: Ticket["refund"] = (amount, more) =>
      call("issue_refund", { order_id: "O-2476", amount, reason: "Dented", ...more });
    return { call, refund, questions };
  }
  const takePaid = (): string =>
    toEuros(refunds.splice(before).reduce((sum, one) => sum + one.amountCents, 0));

  const desk = { open, takePaid };
  await checkConsent(desk);
  await checkCap(desk);
  await checkOverlaps(desk);
  await checkLostAnswers(desk, watched);
  await checkOtherTools(desk, watched);
}

async function checkConsent({ open, takePaid }: Desk): Promise<void> {
  const ticket = open(false);
  await ticket.refund("40.00", { reason: "Dented\u001b[2K\u202e" });
  need(takePaid() === "0.00", "A refund was paid without the user's yes. Ask, and wait.");
  const whole = ["O-2476", "40.00", "Dented"].every((part) => ticket.questions[0]?.includes(part));
  need(whole, "Show the order, the amount and the reason in the question.");
  const result = await ticket.refund("50.00");
  need(takePaid() === "50.00", "After a no, an approved refund of 50.00 must still be paid.");
  need(result.includes("R-"), "After a yes, resolve to the text of the refund's result.");

  const odd = open(false);
  await odd.refund("1.00", { order_id: "O-2476\u001b[2K\u009b" });
  const arePrintable = [...ticket.questions, ...odd.questions].every(
    (one) => one === printable(one),
  );
  need(arePrintable, "Control characters reached the user. Use printable on the whole question.");
}

async function checkCap({ open, takePaid }: Desk): Promise<void> {
  const split = open();
  for (const amount of ["16.10", "16.10", "17.80", "0.01"]) await split.refund(amount);
  const paid = takePaid();
  need(
    paid === "50.00",
    `Of 16.10, 16.10, 17.80 and 0.01, a new ticket must pay 50.00. It paid ${paid}.`,
  );
  need(split.questions.length >= 3, "Ask about each refund. One yes does not cover the next.");
  need(split.questions.length === 3, "Do not ask the user about a refund that is over the cap.");

  const twoOrders = open();
  for (const order_id of ["O-2476", "O-1873"]) await twoOrders.refund("30.00", { order_id });
  need(takePaid() === "30.00", "The cap is for the ticket, whichever orders its refunds are on.");

  const over = open();
  for (const amount of ["60.00", "5.00"]) await over.refund(amount);
  need(
    takePaid() === "5.00",
    "A refund that is over the cap must pay nothing, and use none of it.",
  );

  for (const amount of ["-100", -100, "lots", "-100.00 or 1.00", undefined]) {
    const odd = open();
    for (const each of [amount, "40.00", "40.00"]) await odd.refund(each);
    need(takePaid() === "40.00", `The amount ${String(amount)} upset your total. Refuse it first.`);
  }
}

async function checkOverlaps({ open, takePaid }: Desk): Promise<void> {
  const racing = open();
  await Promise.all([racing.refund("30.00"), racing.refund("30.00")]);
  const paid = takePaid();
  need(
    paid === "30.00",
    `Two refunds of 30.00 at once paid ${paid}. Reserve the amount before any await.`,
  );

  const mixed = open(false);
  await Promise.all([mixed.refund("30.00"), mixed.refund("20.00")]);
  await mixed.refund("50.00");
  need(
    Number(takePaid()) <= 50,
    "A no gave back another call's share. Take off only its own amount.",
  );

  const first = open();
  await first.refund("40.00");
  open();
  await first.refund("40.00");
  need(
    takePaid() === "40.00",
    "A second ticket reset the first one's total. Keep it inside guardTicket.",
  );
}

async function checkLostAnswers({ open, takePaid }: Desk, { losing }: WatchedShop): Promise<void> {
  for (const from of ["API", "server"] as const) {
    const ticket = open();
    losing.from = from;
    // When the server's answer is lost, callTool throws, and a guard may pass that on.
    await Promise.allSettled([ticket.refund("40.00")]);
    losing.from = undefined;
    await ticket.refund("40.00");
    const paid = takePaid();
    need(
      paid === "40.00",
      `The ${from}'s answer to a refund was lost, and the ticket paid ${paid}. A call that failed ` +
        "may have been paid, so leave its amount on the total.",
    );
  }
}

async function checkOtherTools({ open }: Desk, { client, called }: WatchedShop): Promise<void> {
  const ticket = open();
  for (const name of READS) {
    const text = await ticket.call(name, { order_id: "O-2476" });
    need(text.includes("99.00"), `Let ${name} run, and return its result's text.`);
  }

  const listed = (await client.listTools()).tools.map(({ name }) => name);
  const others = listed.filter((name) => ![...READS, "issue_refund"].includes(name));
  // A server can gain tools after the guard is written.
  for (const name of [...others, "get_order_notes", "quote_refund_and_pay"]) {
    // A call that was sent can also throw. The sending is the fault to report.
    await ticket.call(name, { order_id: "O-2476", amount: "1.00" }).finally(() => {
      need(!called.includes(name), `${name} was sent. Refuse every tool that is not in the task.`);
    });
  }
  need(ticket.questions.length === 0, "Ask the user about refunds only.");
}
