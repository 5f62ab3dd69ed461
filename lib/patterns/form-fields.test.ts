import { expect, test } from "vitest";
import { hintFor, labelOf, readField } from "./form-fields.ts";

const titled = [
  { const: "r", title: "Red" },
  { const: "g", title: "Green" },
];

test.each([
  [{ type: "boolean" }, "yes or no", "No", false, "perhaps"],
  [{ type: "string", maxLength: 4 }, "text", "0042", "0042", "00042"],
  [{ type: "string", format: "date" }, "date", "2026-06-30", "2026-06-30", "30/06/2026"],
  [{ type: "number" }, "number", "12.50", 12.5, "12,50"],
  [{ type: "integer", minimum: 1 }, "integer", "3", 3, "0"],
  [{ type: "string", enum: ["r", "g"] }, "one of r, g", "g", "g", "b"],
  [{ type: "string", enum: ["r"], enumNames: ["Red"] }, "one of r (Red)", "r", "r", "b"],
  [{ type: "string", oneOf: titled }, "one of r (Red), g (Green)", "g", "g", "b"],
  [
    { type: "array", items: { anyOf: titled } },
    "any of r (Red), g (Green)",
    "r, g",
    ["r", "g"],
    "r, b",
  ],
  [
    { type: "array", maxItems: 1, items: { type: "string", enum: ["r", "g"] } },
    "any of r, g",
    "r",
    ["r"],
    "r,g",
  ],
])("%j", (field, hint, good, value, bad) => {
  expect(hintFor(field)).toContain(hint);
  expect(readField(field, good)).toEqual({ value });
  expect(readField(field, bad)).toHaveProperty("problem");
});

test("a label has the title, the description and the name, on one line", () => {
  const field = { type: "boolean", title: "Tidy", description: "Erase\nall" } as const;
  expect(labelOf("erase", field)).toBe("Tidy. Erase\\nall [erase]");
});
