import { readFile } from 'node:fs/promises';
import { builtFile } from '../../core/engine/locate.js';
import { writeAtomically } from '../../core/io/files.js';
import { RENDERER_REVISION } from '../../core/revision.js';
import { comparisonRows } from '../compare/describe.js';
import { heatMap } from '../compare/heat-map.js';
import { sizeMismatch } from '../compare/picture.js';
import type { Tolerance } from '../compare/tolerance.js';
import type { Comparison, Picture } from '../compare/types.js';
import { measureMetrics, metricRows } from '../metrics/metrics.js';
import { figure, histogramChart, legend } from './figures.js';
import { Markup, markup } from './markup.js';
import { STYLE } from './style.js';

/** In the order in which a report lists them. */
export const STATUSES = ['failed', 'error', 'missing', 'updated', 'written', 'passed'] as const;
export type Status = (typeof STATUSES)[number];

export function isFailure(status: Status): boolean {
  return status === 'failed' || status === 'error' || status === 'missing';
}

/** Such as "2 failed, 30 passed". */
export function tally(cases: readonly { readonly status: Status }[]): string {
  const counts = STATUSES.map((status) => [cases.filter((entry) => entry.status === status).length, status]);
  return counts.flatMap((count) => (count[0] ? [count.join(' ')] : [])).join(', ');
}

export interface ReportCase {
  readonly name: string;
  readonly status: Status;
  readonly message?: string;
  readonly warnings?: readonly string[];
  readonly expected?: Picture;
  readonly actual?: Picture;
  /** What the expected and the actual image are called. */
  readonly labels?: readonly [string, string];
  readonly tolerance?: Tolerance;
  readonly comparison?: Comparison;
  readonly replay?: string;
}

/** One case as HTML. It holds no pixel arrays, so a suite can keep many. */
export interface ReportSection {
  readonly status: Status;
  readonly html: Markup;
}

function tableOf(rows: readonly (readonly string[])[]): Markup {
  const cells = rows.map(([label, value]) => markup`<tr><th>${label}</th><td>${value}</td></tr>`);
  return markup`<div><h3>Figures</h3><table class="figures">${cells}</table></div>`;
}

const MODES = { side: 'Side by side', slider: 'Slider', flicker: 'Flicker', heat: 'Heat map' };

async function evidence({ expected, actual, comparison, tolerance, labels }: ReportCase): Promise<Markup> {
  const [expectedLabel, actualLabel] = labels ?? ['Golden', 'Actual'];
  if (!expected || !actual || !comparison || sizeMismatch(expected, actual)) {
    const sized = (label: string, { width, height }: Picture): string => `${label}, ${width}x${height}`;
    const first = expected && (await figure('expected', sized(expectedLabel, expected), expected));
    const second = actual && (await figure('actual', sized(actualLabel, actual), actual));
    return markup`<div class="stage" data-mode="side">${first}${second}</div>${comparison && tableOf(comparisonRows(comparison))}`;
  }
  const { width, height, bytes, linear } = comparison;
  // Where floats alone were compared, a frame's tone-mapped bytes would not look like the other side.
  const [a, b] = [expected, actual].map((picture) => (bytes ? picture : { ...picture, pixels: undefined }));
  const figures = [
    await figure('expected', expectedLabel, a, !bytes),
    await figure('actual', actualLabel, b, !bytes),
    await figure('heat', 'Heat map', heatMap(a, b, tolerance)),
  ];
  const worst = (bytes?.max ? bytes : (linear ?? bytes))?.maxAt.join(',');
  const buttons = Object.entries(MODES).map(
    ([mode, label]) => markup`<button data-mode="${mode}" aria-pressed="${String(mode === 'side')}">${label}</button>`,
  );
  return markup`<div class="viewer" data-worst="${worst}" style="--aspect:${width / height}">
<div class="bar"><div class="modes">${buttons}</div><input type="range" aria-label="Divider" step="0.1" hidden>${legend()}</div>
<div class="stage" data-mode="side" tabindex="0">${figures}</div>
<div class="panels"><div class="zoom" hidden><h3></h3><div class="lenses"></div><table class="values"></table>
<p class="hint">Point at an image. Click to pin, then use the arrow keys.</p></div>
${bytes && histogramChart(bytes.histogram)}${tableOf([...comparisonRows(comparison), ...metricRows(measureMetrics(a, b))])}</div></div>`;
}

/** The reasons, without the figures that the table gives. */
function reasonsOf({ message, comparison }: ReportCase): string[] {
  if (!comparison || comparison.pass) return message ? [message] : [];
  const notes = message?.split('\n').filter((line) => !/^( |FAIL )/.test(line)) ?? [];
  return [...comparison.failures.map((failure) => failure.message), ...notes];
}

export async function reportSection(entry: ReportCase): Promise<ReportSection> {
  const { name, status, comparison, replay, warnings = comparison?.warnings ?? [] } = entry;
  const summary = comparison && `${comparison.different} different, tolerance ${comparison.tolerance}`;
  const html = markup`<details class="case ${status}" ${isFailure(status) && 'open'}>
<summary><b class="status">${status}</b><h2>${name}</h2>${warnings.length > 0 && markup`<b class="warned">blank</b>`}<span>${summary}</span></summary>
${reasonsOf(entry).map((reason) => markup`<p class="reason">${reason}</p>`)}
${warnings.map((warning) => markup`<p class="warning">${warning}</p>`)}
${await evidence(entry)}
${replay && markup`<div class="replay"><code>${replay}</code><button>Copy</button></div>`}
</details>\n`;
  return { status, html };
}

/** Writes one file that needs no other, with the failures first. */
export async function writeReport(
  path: string,
  title: string,
  sections: readonly ReportSection[],
  notes: readonly string[] = [],
): Promise<void> {
  const viewer = await readFile(builtFile('golden/report/viewer.js'), 'utf8');
  const ordered = sections.toSorted((a, b) => STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status));
  const page = markup`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>${title}: ${tally(sections)}</title><style>${new Markup(STYLE)}</style></head><body>
<header><div><h1>${title}</h1><p>${tally(sections)} · goldraster renderer revision ${RENDERER_REVISION}</p></div>
${sections.length > 1 && markup`<input type="search" placeholder="Filter by name" aria-label="Filter by name">`}</header>
<main>${notes.map((note) => markup`<p class="note">${note}</p>`)}${ordered.map(({ html }) => html)}</main>
<script type="module">${new Markup(viewer)}</script></body></html>\n`;
  await writeAtomically(path, page.text);
}
