import { inWorkbook } from "../../workbook/paths.ts";

/** What a build reads. It is filled afresh each time, from the workbook's own files. */
export const INPUTS = inWorkbook(".cache", "site-inputs");

/** What a build writes. */
export const SITE = inWorkbook(".cache", "site");
