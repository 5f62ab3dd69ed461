// Finds the <tool_call> blocks in a model's text, and leaves out the ones that are not meant.
import { endOfString } from "./json.ts";

const OPEN = "<tool_call>";
const CLOSE = "</tool_call>";

export interface Scan {
  /** The text after any thinking. */
  said: string;
  /** What each block holds, in order. */
  blocks: string[];
  /** A closing tag stands alone, or the text holds another model family's mark for a call. */
  strayTag: boolean;
}

/** Returns undefined when a `<think>` block never closes, as nothing in it is a decision. */
export function scanReply(text: string): Scan | undefined {
  const marks = /<\/?think>|<\/?tool_call>|`+|\[TOOL_CALLS\]|<\|python_tag\|>|<function=/g;
  let blocks: string[] = [];
  let strayTag = false;
  let start = 0;

  for (let mark = marks.exec(text); mark; mark = marks.exec(text)) {
    const after = marks.lastIndex;
    if (mark[0] === OPEN) {
      const end = endOfBlock(text, after);
      blocks.push(text.slice(after, end).trim());
      marks.lastIndex = text.startsWith(CLOSE, end) ? end + CLOSE.length : end;
    } else if (mark[0].startsWith("`")) {
      // A call inside code quotes is an explanation, not a request.
      const end = text.indexOf(mark[0], after);
      if (end >= 0) marks.lastIndex = end + mark[0].length;
      else if (mark[0].length >= 3) break;
    } else if (mark[0].endsWith("think>")) {
      // Some templates open the thinking themselves, so a closing tag can stand alone.
      const end = text.indexOf("</think>", mark.index);
      if (end < 0) return undefined;
      start = marks.lastIndex = end + "</think>".length;
      blocks = [];
      strayTag = false;
    } else {
      strayTag = true;
    }
  }
  return { said: text.slice(start).trim(), blocks, strayTag };
}

/** A block ends at the next tag outside a JSON string, or with the text. */
function endOfBlock(text: string, from: number): number {
  for (let at = from; at < text.length; at++) {
    if (text[at] === '"') at = endOfString(text, at);
    else if ([CLOSE, OPEN, "</think>"].some((tag) => text.startsWith(tag, at))) return at;
  }
  return text.length;
}
