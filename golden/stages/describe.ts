import { percent } from '../text.js';
import { describeFault } from '../verify/faults.js';
import type { Diagnosis } from './diagnose.js';
import type { StageDiff, StageResult } from './diff.js';

export function describeDiagnosis({ fit, fault, explains = 0, alternatives, tested }: Diagnosis): string[] {
  if (!fault) return [`None of the ${tested} known mistakes that could show here fits.`];
  const share = `${percent(explains)} of the difference`;
  return [
    fit === 'full'
      ? `One of ${tested} known mistakes fits, and accounts for ${share}:`
      : `No known mistake brings it within the tolerance, but this one accounts for ${share}:`,
    ...describeFault(fault).map((line) => `  ${line}`),
    ...alternatives.map(({ name, detail }) => `  In this scene, ${name} looks the same.${detail ? ` ${detail}` : ''}`),
  ];
}

function stageLines({ stage, status, images, missing }: StageResult): string[] {
  const absent = missing.length > 0 ? `no ${missing.join(', ')}` : '';
  return [
    `  ${stage.padEnd(9)} ${(status === 'failed' ? 'FAILED' : status).padEnd(15)} ${absent}`.trimEnd(),
    ...images.flatMap(({ file, comparison }) => comparison.failures.map(({ message }) => `    ${file}: ${message}`)),
  ];
}

export function describeStages({ firstDeparture, stages, diagnosis, warnings }: StageDiff): string {
  const unchecked = stages.filter(({ missing }) => missing.length > 0).length;
  const passed =
    unchecked > 0
      ? `PASS for the pictures given; ${unchecked} of ${stages.length} stages lack some`
      : 'PASS at every stage';
  return [
    firstDeparture ? `FAIL: the first stage that departs is ${firstDeparture}` : passed,
    ...stages.flatMap(stageLines),
    ...warnings.map((warning) => `Warning: ${warning}`),
    ...(diagnosis ? describeDiagnosis(diagnosis) : []),
  ].join('\n');
}
