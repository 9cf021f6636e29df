/** `diff` for an exported folder and a folder of an engine's pictures. */
import { describeDiagnosis, describeStages } from '../golden/stages/describe.js';
import { diffStages } from '../golden/stages/index.js';
import { type ComparisonFlags, protectInputs, toleranceFrom, writeEvidence } from './comparison.js';
import { EXIT, printResult } from './output.js';

export async function diffFolders(exported: string, theirs: string, flags: ComparisonFlags): Promise<void> {
  const result = await diffStages(exported, theirs, { tolerance: toleranceFrom(flags) });
  const images = result.stages.flatMap((stage) => stage.images);
  await protectInputs(
    images.map(({ file }) => file),
    flags,
  );
  const missing = result.stages.flatMap((stage) => stage.missing);
  const notes = [
    ...(result.firstDeparture ? [`The first stage that departs is ${result.firstDeparture}.`] : []),
    ...(result.diagnosis ? [describeDiagnosis(result.diagnosis).join('\n')] : []),
    ...(missing.length > 0 ? [`Not checked: ${missing.join(', ')}.`] : []),
    ...result.warnings,
  ];
  const pairs = images.map((image) => ({ ...image, labels: ['Reference', image.file] as const }));
  const written = await writeEvidence(`${theirs} against ${exported}`, pairs, flags, notes);
  const stages = result.stages.map((stage) => ({
    ...stage,
    images: stage.images.map(({ name, file, comparison }) => ({ name, file, comparison })),
  }));
  const text = [describeStages(result), ...Object.values(written).map((path) => `Wrote ${path}`)].join('\n');
  printResult(flags, { version: 1, ...result, stages, ...written }, text);
  process.exitCode = result.pass ? EXIT.pass : EXIT.different;
}
