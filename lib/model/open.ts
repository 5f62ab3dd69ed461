import { liveModel } from "./live.ts";
import type { Model } from "../patterns/model.ts";
import { recordingModel } from "./recorder.ts";
import { recordingFolder } from "./recording.ts";
import { replayModel } from "./replay.ts";

/**
 * The model for an example: its recording, unless the environment names a live endpoint, as
 * `mcp-workbook run --url` and `mcp-workbook record` do.
 */
export function openModel(example: string): Model {
  const {
    WORKBOOK_MODEL_URL: url,
    WORKBOOK_MODEL: model,
    WORKBOOK_RECORD_TO: folder,
  } = process.env;
  if (!url || !model) return replayModel(recordingFolder(example));

  const live = liveModel({ url, model, key: process.env.OPENAI_API_KEY });
  return folder ? recordingModel(live, folder) : live;
}
