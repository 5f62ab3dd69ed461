// Stand-ins for the person in an example. They print what the person sees, and what they answer.
import type { AskUser } from "../patterns/ask-user.ts";
import type { Prompt } from "../patterns/fill-form.ts";

export { passQuestionsToUser } from "../patterns/ask-user.ts";

/** Answers each yes-or-no question by a rule. */
export function scriptedUser(agrees: (question: string) => boolean): AskUser {
  return async (question) => {
    const yes = agrees(question);
    printExchange(question, yes ? "yes" : "no");
    return yes;
  };
}

/** Types these lines into a form, one for each prompt. */
export function scriptedTypist(lines: string[]): Prompt {
  const left = [...lines];
  return async (text) => {
    const line = left.shift();
    printExchange(text, line ?? "nothing");
    return line;
  };
}

function printExchange(seen: string, said: string): void {
  console.log(`  user sees: ${seen.replaceAll("\n", "\n    ")}`);
  console.log(`  user says: ${said}`);
}
