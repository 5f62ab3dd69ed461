import { diffChars } from "diff/lib/diff/character.js";

/** The name that is most like what was typed. */
export function nearestName(typed: string, names: string[]): string | undefined {
  const spelled = (name: string): string => name.slice(0, 80).toLowerCase();
  const distance = (name: string): number =>
    diffChars(spelled(typed), spelled(name)).reduce(
      // A letter that was typed and is not in the name says more than one that was left out.
      (sum, { added, removed, count }) => sum + (removed ? 3 * count : added ? count : 0),
      0,
    );
  return names.map((name) => ({ name, far: distance(name) })).sort((a, b) => a.far - b.far)[0]
    ?.name;
}
