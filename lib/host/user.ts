import type { AskUser } from "../patterns/ask-user.ts";

export { passQuestionsToUser } from "../patterns/ask-user.ts";

/** Stands in for the person in an example: prints each question, and answers by a rule. */
export function scriptedUser(agrees: (question: string) => boolean): AskUser {
  return async (question) => {
    const yes = agrees(question);
    console.log(`  user sees: ${question.replaceAll("\n", "\n    ")}`);
    console.log(`  user says: ${yes ? "yes" : "no"}`);
    return yes;
  };
}
