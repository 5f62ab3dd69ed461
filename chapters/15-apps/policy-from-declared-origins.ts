// Builds a view's content security policy from the origins that its resource declares. A host that
// only joins them lets the server write the policy.
import { messageOf } from "#lib/patterns/text";
import { viewPolicy } from "#lib/patterns/view-policy";

console.log("A view that declares one address for its pictures");
const policy = viewPolicy({ resourceDomains: ["https://images.fernhill.example"] });
for (const directive of policy.split("; ")) console.log(`  ${directive}`);

const greedy = { connectDomains: ["https://api.fernhill.example *; frame-src *"] };
console.log("\nA view that declares more than an origin");
console.log(`  joined: connect-src ${greedy.connectDomains.join(" ")}`);
try {
  console.log(`  checked: ${viewPolicy(greedy)}`);
} catch (error) {
  console.log(`  checked: ${messageOf(error)}`);
}
