// A test can also map ids by itself, with the class that the `replay` command uses.
export { IdMap } from "#lib/wire/replay/id-map";
