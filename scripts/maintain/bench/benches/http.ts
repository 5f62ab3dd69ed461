export { benchHttp as bench } from "../server-load.ts";
