import { serveSite } from "./site.ts";

const USUAL_PORT = 4217;

const site = await serveSite(USUAL_PORT).catch(() => serveSite(0));
console.log(`The workbook is at ${site.url}/. Ctrl-C stops.`);
