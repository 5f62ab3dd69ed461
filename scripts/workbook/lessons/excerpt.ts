// Cuts the part of a file that a marker asks for. Each function throws when there is no such part.

/**
 * Cuts lines by the options in a marker's argument: `from="text"` is the first line that holds the
 * text, `to="text"` the first from there on, and `before="text"` stops one line short of that.
 */
export function cutLines(text: string, options: string): string {
  const pattern = /\b(from|to|before)=(?:"([^"]+)"|'([^']+)')/g;
  const unknown = options.replace(pattern, "").trim();
  if (unknown) throw new Error(`cannot make sense of ${unknown}`);
  const wanted = new Map([...options.matchAll(pattern)].map(([, key, a, b]) => [key, a ?? b]));

  const lines = text.trimEnd().split("\n");
  const find = (key: string, start: number): number | undefined => {
    const part = wanted.get(key);
    if (part === undefined) return undefined;
    const found = lines.findIndex((line, at) => at >= start && line.includes(part));
    if (found < 0) throw new Error(`no line matches ${key}="${part}"`);
    return found;
  };
  const first = find("from", 0) ?? 0;
  const end = find("before", first + 1) ?? (find("to", first) ?? lines.length) + 1;
  return dedent(lines.slice(first, end)).trimEnd();
}

/** A top-level declaration of a formatted TypeScript file, with the comment above it. */
export function cutDeclaration(source: string, name: string): string {
  const lines = source.split("\n");
  const declared =
    /^(?:export |default |async |await )*(?:function|const|let|using|class|interface|type) (\w+)/;
  let first = lines.findIndex((line) => declared.exec(line)?.[1] === name);
  if (first < 0) throw new Error(`nothing is declared as ${name}`);

  const last = lines.findIndex((line, at) => {
    if (at < first || !/[;}]$/.test(line)) return false;
    // A line inside a template literal ends nothing.
    const backticks =
      lines
        .slice(first, at + 1)
        .join("")
        .match(/(?<!\\)`/g) ?? [];
    if (backticks.length % 2 === 1) return false;
    const next = lines.slice(at + 1).find((later) => later !== "") ?? "";
    return !/^[\s})\]<]/.test(next);
  });
  if (last < 0) throw new Error(`cannot find the end of ${name}`);
  while (/^(\/\/|\/\*| \*)/.test(lines[first - 1] ?? "")) first--;
  return lines.slice(first, last + 1).join("\n");
}

/** The first Mermaid sequence diagram in an output: its heading, and the indented lines below. */
export function cutDiagram(output: string): string {
  const diagram = /^sequenceDiagram(?:\n +\S.*)+/m.exec(output)?.[0];
  if (!diagram) throw new Error("the output holds no sequenceDiagram");
  return diagram;
}

/** The value of the one `label: value` line that has this label. */
export function cutFigure(output: string, label: string): string {
  const lines = output.split("\n").map((line) => line.trim());
  const [line, another] = lines.filter((candidate) => candidate.startsWith(`${label}:`));
  if (!line || another) throw new Error(`the output needs exactly one line labelled "${label}"`);
  return line.slice(label.length + 1).trim();
}

function dedent(lines: string[]): string {
  const indents = lines.filter((line) => line.trim()).map((line) => line.search(/\S/));
  return lines.map((line) => line.slice(Math.min(...indents))).join("\n");
}
