// Finds tools by words, so that a host can offer its model a few tools out of hundreds.
import MiniSearch from "minisearch";

export interface Searchable {
  name: string;
  description?: string;
}

/** Indexes the tools once. The function that it returns gives the best matches first. */
export function searchFor<Tool extends Searchable>(
  tools: Tool[],
): (query: string, limit?: number) => Tool[] {
  const index = new MiniSearch({
    fields: ["name", "description"],
    // A name such as getOrder or get_order is two words.
    tokenize: (text) =>
      text.split(/[^\p{L}\p{N}]+|(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})/u),
    searchOptions: { boost: { name: 2 }, prefix: (word) => word.length > 3, fuzzy: 0.2 },
  });
  index.addAll(tools.map(({ name, description }, id) => ({ id, name, description })));

  return (query, limit = 5) =>
    index
      .search(query.slice(0, 500))
      .slice(0, limit)
      .flatMap(({ id }) => tools[Number(id)] ?? []);
}
