import { Command } from "commander";
import { readChapters, summaryOf } from "../workbook/contents.ts";

export const command = new Command("list")
  .description("list the chapters and examples in reading order")
  .option("--json", "print JSON")
  .action(list);

function list(options: { json?: boolean }): void {
  const chapters = readChapters();
  if (options.json) {
    const examples = chapters.flatMap((chapter) => chapter.examples);
    const listed = examples.map((example) => ({ ...example, summary: summaryOf(example) }));
    console.log(JSON.stringify(listed, null, 2));
    return;
  }
  for (const chapter of chapters) {
    console.log(chapter.name);
    for (const example of chapter.examples) {
      const [firstSentence] = summaryOf(example).split(/(?<=\.) /);
      console.log(`  ${example.name.padEnd(34)} ${firstSentence}`);
    }
  }
}
