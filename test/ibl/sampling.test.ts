import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { withEngine } from '../../core/engine/engine.js';
import { brdfTable, loadEnvironment } from '../../core/ibl/environment.js';
import { roundToHalf } from '../../core/ibl/half.js';
import { lookUpBrdfTable, lookUpCube, lookUpIrradiance, lookUpSpecular } from '../../core/ibl/lookup.js';
import { roughnessOfLevel, specularLevel } from '../../core/ibl/roughness.js';
import {
  sampleBrdfTable,
  sampleCube,
  sampleIrradiance,
  sampleSpecular,
  uploadBrdfTable,
  uploadCube,
  uploadEnvironment,
} from '../../core/ibl/sampling.js';
import { fromHalf, toHalf } from '../../core/image/half.js';
import { add, defineKernel, gang, int, loadRecords, mul, storeRecords } from '../../core/kernel/index.js';
import { cubesOf, imageOf, relativeErrors } from './reference.js';

const SEED = { seed: 7 };

const noise = (x, y) => [3, 5, 11].map((salt) => 1e5 * (1 + ((x * 7919 + y * salt + x * y) % 13) / 13));
const { baked } = await loadEnvironment(imageOf(64, 32, noise), { threads: 1 });

const probe = defineKernel('probe', ({ input, outputs, environment, cube, table }, job) => {
  gang(16, (offset) => {
    const at = add(mul(job, 64), mul(offset, 4));
    const [x, y, z, roughness] = loadRecords(add(input, at));
    const results = [
      sampleSpecular(environment, [x, y, z], roughness),
      sampleIrradiance(environment, [x, y, z]),
      sampleCube(cube, [x, y, z]),
      sampleBrdfTable(table, x, roughness),
    ];
    for (const [index, result] of results.entries()) storeRecords(add(outputs[index], at), [...result, 0]);
  });
});

/** For each of the four lookups, three floats for each row of direction and roughness. */
async function sampleAll(rows) {
  const table = await brdfTable('gltf');
  return withEngine({ threads: 1 }, async (session) => {
    const outputs = [0, 1, 2, 3].map(() => int(session.allocate(16 * rows.length)));
    const parameters = {
      input: int(session.upload(Float32Array.from(rows.flat()))),
      outputs,
      environment: await uploadEnvironment(session, baked),
      cube: await uploadCube(session, baked.specular[1]),
      table: await uploadBrdfTable(session, table),
    };
    await session.run(probe, parameters, rows.length / 4);
    return outputs.map(({ integer }) => [...session.floats(integer, 4 * rows.length)].filter((_, at) => at % 4 < 3));
  });
}

test('the traced lookups agree with those in float64', async () => {
  const between = (min) => fc.integer({ min: min * 1024, max: 1024 }).map((value) => value / 1024);
  const rows = await fc.sample(fc.tuple(between(-1), between(-1), between(-1), between(0)), { ...SEED, numRuns: 2000 });
  const [specular, irradiance, cube, albedos] = await sampleAll(rows);
  const table = await brdfTable('gltf');
  const each = (lookUp) => rows.flatMap(([x, y, z, roughness]) => lookUp([x, y, z], roughness));
  expect(
    relativeErrors(
      specular,
      each((d, r) => lookUpSpecular(baked, d, r)),
    ).max,
  ).toBeLessThan(1e-5);
  expect(
    relativeErrors(
      irradiance,
      each((d) => lookUpIrradiance(baked, d)),
    ).max,
  ).toBeLessThan(1e-5);
  expect(
    relativeErrors(
      cube,
      each((d) => lookUpCube(baked.specular[1], d)),
    ).max,
  ).toBeLessThan(1e-5);
  const expected = each(([nDotV], roughness) => lookUpBrdfTable(table, nDotV, roughness));
  expect(Math.max(...albedos.map((value, index) => Math.abs(value - expected[index])))).toBeLessThan(5e-5);
});

test('zero, infinite and NaN inputs read real texels', async () => {
  const odd = [0, -0, 1, -1e-42, 3e38, Infinity, -Infinity, NaN];
  const rows = odd.flatMap((x) => odd.flatMap((y) => odd.flatMap((z) => odd.map((roughness) => [x, y, z, roughness]))));
  const [specular, irradiance, cube, albedos] = await sampleAll(rows);
  const colors = [...specular, ...irradiance, ...cube.map((value) => value * baked.scale)];
  expect(colors.every((value) => value > 0.99e5 && value < 2e5)).toBe(true);
  expect(albedos.every((value) => value >= 0 && value <= 1.0001)).toBe(true);
});

test('every level is continuous across edges and corners', async () => {
  const sign = fc.constantFrom(-1, 1);
  const along = fc.oneof(sign, fc.double({ min: -1, max: 1, noNaN: true }));
  const property = fc.property(sign, sign, along, fc.nat(2), (a, b, c, turn) => {
    const point = [0, 1, 2].map((axis) => [a, b, c][(axis + turn) % 3]);
    for (const cube of cubesOf(baked)) {
      const [first, ...others] = [0, 1, 2].map((axis) => lookUpCube(cube, point.with(axis, point[axis] * (1 + 1e-9))));
      // A corner texel is rounded to a half float, alike on its three faces.
      for (const other of others) expect(relativeErrors(other, first).max).toBeLessThan(1e-6);
    }
  });
  await fc.assert(property, { ...SEED, numRuns: 200 });
});

test('roughness maps onto the levels and back', () => {
  for (const count of [2, 5, 6]) {
    for (let level = 0; level < count; level++) {
      expect(specularLevel(roughnessOfLevel(level, count), count)).toBeCloseTo(level, 12);
    }
  }
});

test('rounding to a half float agrees with the encoder', async () => {
  const property = fc.property(
    fc.float({ min: 0, max: 65504, noNaN: true }),
    (value) => roundToHalf(value) === fromHalf(toHalf(value)),
  );
  await fc.assert(property, { ...SEED, numRuns: 5000 });
});
