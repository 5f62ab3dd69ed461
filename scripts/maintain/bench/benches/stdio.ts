export { benchStdio as bench } from "../server-load.ts";
