// Turns the schemas of OpenAPI 3.0, 3.1 and Swagger 2.0 into one JSON Schema that hosts accept.
// A keyword that is left out only loosens the schema, and the API still makes its own checks.
import { z } from "zod";
import { isObject } from "./json.ts";

const MAX_DEPTH = 40;

type Schema = Record<string, unknown>;

/** An operation cannot become a tool. The message ends the sentence "It cannot, because …". */
export class Unmappable extends Error {}

/** Real documents have slips, so a keyword of the wrong type counts as absent. */
const lax = <T>(schema: z.ZodType<T>): z.ZodType<T | undefined> =>
  schema.optional().catch(undefined);

const Type = z.enum(["string", "number", "integer", "boolean", "array", "object", "null"]);
const Plain = z.object({
  description: lax(z.string()),
  type: lax(z.union([Type, z.array(Type).min(1)])),
  enum: lax(z.array(z.unknown()).min(1)),
  const: lax(z.union([z.string(), z.number(), z.boolean()])),
  default: lax(z.union([z.string(), z.number(), z.boolean()])),
  format: lax(z.enum(["date", "date-time", "email", "uri", "uuid"])),
  pattern: lax(z.string().refine(isPortable)),
  minimum: lax(z.number()),
  maximum: lax(z.number()),
  exclusiveMinimum: lax(z.number()),
  exclusiveMaximum: lax(z.number()),
  minLength: lax(z.int().min(0)),
  maxLength: lax(z.int().min(0)),
  minItems: lax(z.int().min(0)),
  maxItems: lax(z.int().min(0)),
});

/** `root` has had its references resolved, so it may hold one object twice, or hold itself. */
export function toJsonSchema(root: Schema): Schema {
  const shared = sharedParts(root);
  const names = new Map<Schema, string>();

  function convert(given: unknown, depth: number): Schema {
    if (!isObject(given)) return {};
    if (!shared.has(given)) return convertPart(given, depth, convert);
    if (!names.has(given)) names.set(given, `shared${names.size + 1}`);
    return { $ref: `#/$defs/${names.get(given)}` };
  }

  const schema = convertPart(root, 0, convert);
  const $defs: Schema = {};
  // A map that grows while it is walked is walked to its new end.
  for (const [part, name] of names) $defs[name] = convertPart(part, 0, convert);
  return names.size > 0 ? { ...schema, $defs } : schema;
}

function convertPart(
  given: Schema,
  depth: number,
  convert: (part: unknown, depth: number) => Schema,
): Schema {
  if (depth > MAX_DEPTH) throw new Unmappable(`its input is nested over ${MAX_DEPTH} levels deep`);
  if (typeof given.$ref === "string") throw new Unmappable("it refers to another document");
  if (given.type === "file" || given.format === "binary") throw new Unmappable("it uploads a file");
  const child = (part: unknown): Schema => convert(part, depth + 1);
  const schema: Schema = { ...Plain.parse(given) };

  // Before 3.1, these two were flags on minimum and maximum.
  if (given.exclusiveMinimum === true) schema.exclusiveMinimum = schema.minimum;
  if (given.exclusiveMaximum === true) schema.exclusiveMaximum = schema.maximum;
  if ([schema.type].flat().includes("array"))
    schema.items = given.prefixItems ? {} : child(given.items);
  if (Array.isArray(given.allOf) && given.allOf.length > 0) schema.allOf = given.allOf.map(child);
  const choices = given.oneOf ?? given.anyOf;
  if (Array.isArray(choices) && choices.length > 0) schema.anyOf = choices.map(child);

  // A read-only field is the API's to fill in.
  const fields = Object.entries(isObject(given.properties) ? given.properties : {});
  const readOnly = new Set(fields.flatMap(([name, part]) => (isReadOnly(part) ? [name] : [])));
  if (isObject(given.properties)) {
    const writable = fields.filter(([name]) => !readOnly.has(name));
    schema.properties = Object.fromEntries(writable.map(([name, part]) => [name, child(part)]));
  }
  const required = lax(z.array(z.string())).parse(given.required) ?? [];
  if (required.length > 0) schema.required = [...new Set(required)].filter((n) => !readOnly.has(n));
  const others = given.additionalProperties;
  if (!given.patternProperties) {
    if (others === false) schema.additionalProperties = false;
    if (isObject(others)) schema.additionalProperties = child(others);
  }

  const kept = Object.fromEntries(
    Object.entries(schema).filter(([, value]) => value !== undefined),
  );
  const nullable = given.nullable === true || given["x-nullable"] === true;
  return nullable ? { anyOf: [kept, { type: "null" }] } : kept;
}

function isReadOnly(part: unknown): boolean {
  return isObject(part) && part.readOnly === true;
}

/** The parts that hold others and are reached twice. Written out, they might never end. */
function sharedParts(root: Schema): Set<object> {
  const seen = new Set<object>([root]);
  const shared = new Set<object>();
  const holders = ["properties", "items", "additionalProperties", "allOf", "anyOf", "oneOf"];
  for (const part of seen) {
    for (const child of Object.values(part)) {
      if (typeof child !== "object" || child === null) continue;
      if (seen.has(child) && holders.some((word) => word in child)) shared.add(child);
      seen.add(child);
    }
  }
  return shared;
}

/** Some model runners take only an anchored pattern that does not look ahead or behind. */
function isPortable(pattern: string): boolean {
  try {
    return /^\^.*\$$/.test(new RegExp(pattern, "u").source) && !/\(\?<?[=!]/.test(pattern);
  } catch {
    return false;
  }
}
