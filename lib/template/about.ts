export const ABOUT = { name: "my-server", version: "0.1.0" };
