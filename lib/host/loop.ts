// The shop's host runs the loop once for each ticket.
export { type Host, runLoop as workTicket } from "../patterns/host-loop.ts";
