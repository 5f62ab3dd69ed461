import { type AuditOptions, auditTrail } from "../patterns/audit.ts";
import type { Audit } from "../patterns/guard.ts";

type TicketAudit = Omit<AuditOptions, "context"> & { ticket: string; user: string };

/** The audit trail of one user's work on one ticket. */
export function auditLog({ ticket, user, ...options }: TicketAudit): Audit {
  return auditTrail({ ...options, context: { ticket, user } });
}
