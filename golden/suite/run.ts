import { BackendError, InputError } from '../../core/errors.js';
import { keepRecent } from '../../core/keep-recent.js';
import { loadScene, type Scene } from '../../core/scene/load.js';
import { compareBackends } from '../compare/backends.js';
import { describeComparison } from '../compare/describe.js';
import type { Comparison } from '../compare/types.js';
import { createRenderer, type Renderer } from '../renderer.js';
import { type ReportCase, type ReportSection, reportSection, type Status } from '../report/report.js';
import { checkGolden } from '../store/golden.js';
import type { SuiteCase } from './suite.js';

export interface CaseResult {
  readonly name: string;
  readonly backend: SuiteCase['backend'];
  readonly golden: string;
  readonly status: Status;
  /** For the status `error`: whether the input or the back end was at fault. */
  readonly error?: 'input' | 'backend';
  readonly message?: string;
  readonly warnings: readonly string[];
  readonly comparison?: Comparison;
  readonly seconds: number;
  readonly replay: string;
}

export interface RunOptions {
  readonly update?: boolean;
  readonly threads?: number;
  /** The command that runs one case again. */
  replay(name: string): string;
  onResult(result: CaseResult): void;
  onWarning(message: string): void;
}

type Outcome = Omit<ReportCase, 'name'> & Pick<CaseResult, 'error'>;

/** Cases in flight. While one is drawn, others read, compress and write files. */
const OVERLAP = 4;

/** Past this much HTML, cases are reported without their images, so that a browser can still open the file. */
const REPORT_BYTES = 200e6;

class SuiteRun {
  private cpu?: Promise<Renderer>;
  private gpu?: Promise<Renderer>;
  /** Both back ends of a case share one check of its golden. */
  private readonly checks = new Map<string, Promise<Outcome>>();
  private reportBytes = 0;

  constructor(private readonly options: RunOptions) {}

  private cpuRenderer(): Promise<Renderer> {
    this.cpu ??= createRenderer({ threads: this.options.threads });
    return this.cpu;
  }

  private async onCpu({ options, golden, tolerance }: SuiteCase, scene: Scene): Promise<Outcome> {
    const actual = await (await this.cpuRenderer()).render(scene, options);
    const check = await checkGolden(golden, actual, { tolerance, update: this.options.update ? 'all' : 'none' });
    return { ...check, tolerance };
  }

  private checked(entry: SuiteCase, scene: Scene): Promise<Outcome> {
    const check = this.checks.get(entry.golden) ?? this.onCpu(entry, scene);
    return keepRecent(this.checks, entry.golden, check, OVERLAP);
  }

  /** The CPU answers to the golden, and the GPU to the CPU, which can use the adapter's vertex grid and has floats. */
  private async onGpu(entry: SuiteCase, scene: Scene): Promise<Outcome> {
    this.gpu ??= createRenderer({ backend: 'gpu' });
    const renderers = { gpu: await this.gpu, cpu: await this.cpuRenderer() };
    const reference = await this.checked(entry, scene);
    if (reference.message) return { ...reference, labels: ['Golden', 'CPU'] };
    const { cpu, gpu, ...result } = await compareBackends(renderers, scene, entry.options, {
      tolerance: entry.gpuTolerance,
    });
    const { pass, warnings } = result.comparison;
    const message = pass ? undefined : describeComparison(result.comparison);
    return {
      ...result,
      status: pass ? 'passed' : 'failed',
      message,
      warnings,
      expected: cpu,
      actual: gpu,
      labels: ['CPU', 'GPU'],
    };
  }

  async run(entry: SuiteCase, scene: Promise<Scene>): Promise<[CaseResult, ReportSection]> {
    const start = performance.now();
    const outcome = await scene
      .then((loaded) => (entry.backend === 'gpu' ? this.onGpu(entry, loaded) : this.checked(entry, loaded)))
      .catch(asOutcome);
    const seconds = Math.round(performance.now() - start) / 1000;
    const { name, backend, golden } = entry;
    const { status, error, message, warnings = [], comparison } = outcome;
    const replay = this.options.replay(name);
    const result = { name, backend, golden, status, error, message, warnings, comparison, seconds, replay };
    this.options.onResult(result);

    const showsImages = status !== 'passed' && status !== 'written' && this.reportBytes < REPORT_BYTES;
    const section = await reportSection(showsImages ? { ...outcome, name, replay } : result);
    this.reportBytes += section.html.text.length;
    return [result, section];
  }

  async [Symbol.asyncDispose](): Promise<void> {
    for (const opened of await Promise.allSettled([this.cpu, this.gpu])) {
      if (opened.status === 'fulfilled') await opened.value?.dispose();
    }
  }
}

/** A bad scene or golden, or a lost adapter, fails its own cases and lets the others run. */
function asOutcome(error: unknown): Outcome {
  if (!(error instanceof InputError || error instanceof BackendError)) throw error;
  return { status: 'error', error: error instanceof InputError ? 'input' : 'backend', message: error.message };
}

/** Runs cases with one renderer for each back end, loading each scene once. Results keep the order of the cases. */
export async function runCases(
  cases: readonly SuiteCase[],
  options: RunOptions,
): Promise<{ results: CaseResult[]; sections: ReportSection[] }> {
  await using run = new SuiteRun(options);
  const results: CaseResult[] = [];
  const sections: ReportSection[] = [];
  const load = async ({ scene }: SuiteCase): Promise<Scene> => {
    const loaded = await loadScene(scene.source, { ...scene.load, threads: options.threads });
    for (const warning of loaded.warnings) options.onWarning(warning);
    return loaded;
  };
  let current: Promise<Scene> | undefined;
  const queue = cases.entries();
  const work = async (): Promise<void> => {
    for (const [index, entry] of queue) {
      if (!current || entry.scene !== cases[index - 1].scene) current = load(entry);
      [results[index], sections[index]] = await run.run(entry, current);
    }
  };
  await Promise.all(Array.from({ length: OVERLAP }, work));
  return { results, sections };
}
