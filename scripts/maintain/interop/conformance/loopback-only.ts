// Loaded before the suite, whose mock servers call `listen(0)` and so would open every interface.
// They read their port at once, and `listen` binds later if it is given a host. So this sets the
// address in the step after it, which Node.js keeps under a fixed name for such wrappers.
import { Server } from "node:net";

const bind: unknown = Reflect.get(Server.prototype, "_listen2");
if (typeof bind !== "function") throw new Error("Cannot keep the suite's servers on 127.0.0.1.");

Reflect.set(Server.prototype, "_listen2", function (this: Server, ...args: unknown[]): void {
  const [_address, port, _family, ...rest] = args;
  Reflect.apply(bind, this, ["127.0.0.1", port, 4, ...rest]);
});
