// The relay for an example to launch: relay-program.ts LOG COMMAND [ARGS…]
import { relay } from "./relay.ts";

const [logFile = "", command = "", ...args] = process.argv.slice(2);
relay(logFile, command, args);
