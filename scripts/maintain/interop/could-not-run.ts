/** A judge lacks something that it needs. The message says what, and how to get it. */
export class CouldNotRun extends Error {}
