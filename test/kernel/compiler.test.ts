import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { compileOverColumns } from '../../core/engine/columns.js';
import { withEngine } from '../../core/engine/engine.js';
import * as k from '../../core/kernel/index.js';
import * as exact from '../../core/math/elementary.js';

const sweep = (from, to, count = 4001) =>
  Float32Array.from({ length: count }, (_, i) => from + ((to - from) * i) / (count - 1));
const worst = (inputs, error) => inputs.reduce((most, x, i) => Math.max(most, error(x, i)), 0);

describe('elementary functions', () => {
  const cases = [
    ['exp2', (x) => 2 ** x, sweep(-120, 120), 2e-7, 'relative'],
    ['log2', Math.log2, sweep(1e-3, 40), 3e-7, 'relative'],
    ['sin', Math.sin, sweep(-1000, 1000), 2e-7],
    ['cos', Math.cos, sweep(-1000, 1000), 2e-7],
    ['asin', Math.asin, sweep(-1, 1), 5e-7],
    ['acos', Math.acos, sweep(-1, 1), 5e-7],
  ];
  it.each(cases)('%s meets its stated error in float32 and float64', async (name, truth, inputs, bound, relative) => {
    const error = (x, value) => Math.abs(value - truth(x)) / (relative ? Math.abs(truth(x)) : 1);
    const [traced] = await compileOverColumns(1, (x) => [k[name](x)])(inputs);
    expect(worst(inputs, (x, i) => error(x, traced[i]))).toBeLessThan(bound);
    expect(worst(inputs, (x) => error(x, exact[name](x)))).toBeLessThan(2e-15);
  });

  it('keeps the edge values of float64 powers', () => {
    expect([exact.pow(0, 2), exact.pow(0, 0), exact.pow(2, 10), exact.log2(8), exact.exp(-Infinity)]).toEqual([
      0, 1, 1024, 3, 0,
    ]);
  });
});

describe('gangs', () => {
  const operations = [
    [k.add, (a, b) => a + b],
    [k.sub, (a, b) => a - b],
    [(a, b) => k.mul(k.fract(a), b), (a, b) => Math.fround(a - Math.floor(a)) * b],
    [k.min, Math.min],
    [(a, b) => k.select(k.less(a, 0.5), b, k.neg(a)), (a, b) => (a < 0.5 ? b : -a)],
  ];
  const step = fc.tuple(fc.nat(operations.length - 1), fc.nat(), fc.nat());

  it('give what straight-line float32 code gives, however they are cut, in loops too', async () => {
    const property = fc.property(fc.array(step, { minLength: 300, maxLength: 500 }), async (steps) => {
      const extend = (values, part, apply) => {
        for (const [op, a, b] of part)
          values.push(apply(op, values[a % values.length], values.at(-1 - ((b % 5) % values.length))));
        return values;
      };
      const [before, inside] = [steps.slice(0, 150), steps.slice(150)];
      const traced = (op, a, b) => operations[op][0](a, b);
      const kernel = k.defineKernel('random', ({ data, rounds }) =>
        k.gang(16 * k.GANG_VECTORS, (offset) => {
          const x = k.loadFloats(k.add(data, offset));
          const values = extend([x, k.square(x)], before, traced);
          const total = k.variable(x);
          k.forCount(rounds, () =>
            total.set(
              k.add(
                ...extend([...values, total.get()], inside, traced)
                  .slice(-40)
                  .map((v) => k.fract(v)),
              ),
            ),
          );
          k.storeFloats(k.add(data, offset), total.get());
        }),
      );
      const plain = (op, a, b) => Math.fround(operations[op][1](a, b));
      const inputs = sweep(-1, 1, 4 * k.GANG_VECTORS);
      const expected = inputs.map((x) => {
        const values = extend([x, Math.fround(x * x)], before, plain);
        let total = x;
        for (let round = 0; round < 3; round++) {
          const last = extend([...values, total], inside, plain).slice(-40);
          total = last.map((v) => Math.fround(v - Math.floor(v))).reduce((a, b) => Math.fround(a + b));
        }
        return total;
      });
      await withEngine({ threads: 1 }, async (session) => {
        const data = session.upload(inputs);
        await session.run(kernel, { data: k.int(data), rounds: k.int(3) }, 1);
        expect(session.floats(data, inputs.length).slice()).toEqual(expected);
      });
    });
    await fc.assert(property, { seed: 1, numRuns: 15, endOnFailure: true });
  });

  it('reduce over every vector, wherever the work before it is cut', async () => {
    for (let steps = 0; steps < 60; steps++) {
      const kernel = k.defineKernel('reduce late', ({ data }) =>
        k.gang(48, (offset) => {
          let x = k.loadFloats(k.add(data, offset));
          for (let step = 0; step < steps; step++) x = k.add(x, 1);
          k.storeFloats(k.add(data, offset), k.acrossGang(x, Infinity, k.min));
        }),
      );
      await withEngine({ threads: 1 }, async (session) => {
        const data = session.upload(sweep(0, 11, 12));
        await session.run(kernel, { data: k.int(data) }, 1);
        expect([...session.floats(data, 12)]).toEqual(Array(12).fill(steps));
      });
    }
  });

  it('reduce over every lane, and branch together', async () => {
    const kernel = k.defineKernel('reduce', ({ data }) =>
      k.gang(48, (offset) => {
        const x = k.loadFloats(k.add(data, offset));
        const largest = k.acrossGang(x, -Infinity, k.max);
        k.when(k.anyInGang(k.equal(x, 3)), () => k.storeFloats(k.add(data, offset), k.sub(largest, x)));
        k.when(k.anyInGang(k.equal(x, 99)), () => k.storeFloats(k.add(data, offset), 0));
      }),
    );
    await withEngine({}, async (session) => {
      const data = session.upload(sweep(0, 11, 12));
      await session.run(kernel, { data: k.int(data) }, 1);
      expect(session.floats(data, 12).slice()).toEqual(sweep(11, 0, 12));
    });
  });
});

describe('parameters', () => {
  const weightedSum = (rows) => {
    const sum = k.variable(0);
    k.forCount(rows.count, (index) => sum.set(k.add(sum.get(), k.dot(rows.at(index).a, rows.at(index).b))));
    return sum.get();
  };
  const rows = new k.Table([
    { a: [1, 2], b: [3, 4] },
    { a: [5, 6], b: [7, 8] },
  ]);

  it('let one source run on plain numbers and in a kernel that another calls', async () => {
    expect(weightedSum(rows)).toBe(94);
    const inner = k.defineKernel('inner', ({ shared, out }, job) =>
      k.storeFloats(k.add(out, k.mul(job, 16)), k.add(weightedSum(shared.rows), k.toFloat(job))),
    );
    const outer = k.defineKernel('outer', ({ call }, job) => call(job));
    await withEngine({ threads: 3 }, async (session) => {
      const out = session.allocate(16 * 5000);
      await session.run(
        outer,
        { call: session.bind(inner, { shared: session.store({ rows }), out: k.int(out) }) },
        5000,
      );
      expect(session.floats(out, 20000).every((value, i) => value === 94 + (i >> 2))).toBe(true);
    });
  });

  it('compile once for each set of features, never for a value', async () => {
    const traces = [];
    const kernel = k.defineKernel('features', ({ mode }) => void traces.push(mode));
    await withEngine({}, async (session) => {
      for (const [mode, value] of [
        ['a', 1],
        ['a', 2],
        ['b', 2],
      ])
        await session.run(kernel, { mode, value }, 1);
    });
    expect(traces).toEqual(['a', 'b']);
  });
});
