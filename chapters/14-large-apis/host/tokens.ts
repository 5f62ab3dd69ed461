import { countTokens } from "gpt-tokenizer/encoding/o200k_base";

export { countTokens };

interface Offered {
  name: string;
  description?: string;
  inputSchema: object;
}

/** The tokens in these tools, written as the `tools` field of a chat request. */
export function tokensOf(tools: Offered[]): number {
  const field = tools.map(({ name, description, inputSchema }) => ({
    type: "function",
    function: { name, description, parameters: inputSchema },
  }));
  return countTokens(JSON.stringify(field));
}
