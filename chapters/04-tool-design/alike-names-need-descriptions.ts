// Three tools have names that do not tell them apart. A model chooses among them twice, with vague
// and with clear descriptions. The replies are a recording of a real model.
import { openModel } from "#lib/model/open";

const VAGUE = {
  get_order: "Gets an order.",
  get_order_info: "Gets information about an order.",
  get_order_details: "Gets the details of an order.",
};

const CLEAR = {
  get_order:
    "Returns the products in one order, with their quantities. Use it when a customer asks " +
    "what they bought. It has no dates or payments.",
  get_order_info:
    "Returns the shipping status, delivery date and tracking number of one order. Use it when " +
    "a customer asks where a parcel is or when it will come. For money, use get_order_details.",
  get_order_details:
    "Returns the payments and refunds of one order. Use it when a customer asks what they " +
    "were charged or paid back. For a parcel, use get_order_info.",
};

// Model-written and model-labelled: five questions under each tool that can answer them.
const QUESTIONS = {
  get_order: [
    "Did I put one trowel or two in O-1204?",
    "Remind me what I picked in O-2310.",
    "Is the paring knife part of O-2476?",
    "Which casserole did I choose in O-1873?",
    "I need a list of everything in O-1550 for my insurer.",
  ],
  get_order_info: [
    "Still no sign of O-1942. Where is it?",
    "Has O-2046 left your warehouse?",
    "Will O-2119 be here by Friday?",
    "The courier wants a reference for O-1750.",
    "What day was O-1025 dropped off?",
  ],
  get_order_details: [
    "Was I billed twice for O-1765?",
    "Have you sent my money back for O-1124?",
    "Which card did I use for O-2132?",
    "My bank shows 99.00 for O-2374. Is that right?",
    "Did the payment for O-1223 go through?",
  ],
};

const ROLE = "You work on support tickets for Fernhill Supply. Call one tool to look the facts up.";
const parameters = {
  type: "object",
  properties: { order_id: { type: "string" } },
  required: ["order_id"],
};

const model = openModel("alike-names-need-descriptions");
console.log(`model: ${model.name}`);
console.log(`questions: ${Object.values(QUESTIONS).flat().length}`);

/** The name in the model's first call. No call is run. */
async function choose(descriptions: Record<string, string>, question: string): Promise<string> {
  const reply = await model.reply({
    messages: [
      { role: "system", content: ROLE },
      { role: "user", content: question },
    ],
    tools: Object.entries(descriptions).map(([name, description]) => ({
      type: "function",
      function: { name, description, parameters },
    })),
    max_tokens: 60,
  });
  return reply.tool_calls?.[0]?.function.name ?? "no call";
}

for (const [variant, descriptions] of Object.entries({ vague: VAGUE, clear: CLEAR })) {
  console.log(`\nWith ${variant} descriptions`);
  let right = 0;
  for (const [wanted, questions] of Object.entries(QUESTIONS)) {
    for (const question of questions) {
      const chosen = await choose(descriptions, question);
      if (chosen === wanted) right++;
      else console.log(`  wanted ${wanted}, got ${chosen}: ${question}`);
    }
  }
  console.log(`  right when ${variant}: ${right}`);
}
