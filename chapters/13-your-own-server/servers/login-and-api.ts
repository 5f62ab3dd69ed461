// Stand-ins for an authorization server that exchanges tokens, and an API with private issues.
// A token here is the plain text "USER for AUDIENCE". A real one is signed.
import { Hono } from "hono";
import { basicAuth } from "hono/basic-auth";

export const CLIENT = { clientId: "mcp-server", clientSecret: "not-a-secret" };
export const MASTER_KEY = "admin for tracker";

export const login = new Hono().post(
  "/token",
  basicAuth({ username: CLIENT.clientId, password: CLIENT.clientSecret }),
  async (c) => {
    const form = new URLSearchParams(await c.req.text());
    const [user, audience] = (form.get("subject_token") ?? "").split(" for ");
    if (audience !== CLIENT.clientId) return c.json({ error: "invalid_request" }, 400);
    return c.json({ access_token: `${user} for ${form.get("audience")}`, expires_in: 300 });
  },
);

const owners = new Map([
  ["1", "maya"],
  ["2", "bram"],
]);

export const privateIssues = new Hono().get("/issues/:number", (c) => {
  const token = c.req.header("Authorization")?.replace("Bearer ", "") ?? "";
  const [user, audience] = token.split(" for ");
  if (audience !== "tracker") return c.text("This token is not for the tracker.", 401);
  const owner = owners.get(c.req.param("number"));
  if (user !== owner && user !== "admin") return c.text("No such issue.", 404);
  return c.text(`An issue that is private to ${owner}.`);
});
