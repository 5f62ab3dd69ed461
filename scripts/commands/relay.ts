import { Command } from "commander";
import { relay } from "#lib/wire/relay";

export const command = new Command("relay")
  .description("sit between a client and a stdio server, and log every line")
  .usage("--log <file> -- <command> [args...]")
  .requiredOption("--log <file>", "the log to append to")
  .argument("<command>", "the server's command")
  .argument("[args...]")
  .passThroughOptions()
  .action((server, args, { log }) => relay(log, server, args));
