// Gives the new project settings that would do harm later. Each stops the start, by name.
import { messageOf } from "#lib/patterns/text";
import { readSettings } from "#lib/template/settings";

const api = { API_URL: "https://api.example.com", API_KEY: "secret" };

for (const change of [
  { API_URL: "api.example.com" },
  { BIND_ADDRESS: "0.0.0.0" },
  { PUBLIC_URL: "https://mcp.example.com/mcp" },
  { PUBLIC_URL: "https://mcp.example.com/mcp", OAUTH_ISSUER: "https://login.example.com" },
  { REDIS_URL: "redis://127.0.0.1:6379" },
]) {
  console.log(
    Object.entries(change)
      .map((entry) => entry.join("="))
      .join(" "),
  );
  try {
    readSettings({ ...api, ...change });
    console.log("  accepted");
  } catch (error) {
    console.log(`  ${messageOf(error)}`);
  }
}
