/** Checks another engine stage by stage. The work loads on first use. */
import type { Scene } from '../../core/scene/load.js';
import type { StageDiff, StageDiffOptions } from './diff.js';
import type { ExportOptions } from './export.js';

export type { ExportOptions, StageDiff };

/** Returns the paths that it wrote. The last is the manifest. */
export async function exportScene(scene: Scene, folder: string, options: ExportOptions = {}): Promise<string[]> {
  return (await import('./export.js')).writeExport(scene, folder, options);
}

/** `imageFolder` holds any of the pictures in the export's `reference` folder, under the same names. */
export async function diffStages(
  exportFolder: string,
  imageFolder: string,
  options: StageDiffOptions = {},
): Promise<StageDiff> {
  return (await import('./diff.js')).compareStages(exportFolder, imageFolder, options);
}
