// All that the server offers. A new tool needs its file, and one line here.
import type { McpServer } from "@modelcontextprotocol/server";
import { registerLabels } from "./resources/labels.ts";
import type { Tooling } from "./services.ts";
import { registerCreateIssue } from "./tools/create-issue.ts";
import { registerGetIssue } from "./tools/get-issue.ts";
import { registerListIssues } from "./tools/list-issues.ts";

/** A client asks for this scope first. It also covers the resources. */
export const READ_SCOPE = "issues:read";

/** When tokens are checked, a call needs its tool's scope. */
export const TOOLS = [
  { name: "list_issues", scope: READ_SCOPE, register: registerListIssues },
  { name: "get_issue", scope: READ_SCOPE, register: registerGetIssue },
  { name: "create_issue", scope: "issues:write", register: registerCreateIssue },
];

export const RESOURCES: ((server: McpServer, tooling: Tooling) => void)[] = [registerLabels];
