import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { cross, difference, dot } from '../../core/math/vector.js';
import { poseScene } from '../../core/scene/pose.js';
import { compress, GltfBuilder, sheet, TRIANGLE } from '../support/gltf.js';
import { atCorners, corners, load, near, pose, triangleFile } from './support.js';

async function drawOf(primitiveFor, node = {}) {
  const file = new GltfBuilder();
  file.root({ mesh: file.mesh(primitiveFor(file)), ...node });
  return (await pose(file)).draws[0];
}

describe('primitive modes', () => {
  it.each([
    [0, 'points', [0, 1, 2, 3, 4]],
    [1, 'lines', [0, 1, 2, 3]],
    [2, 'lines', [0, 1, 1, 2, 2, 3, 3, 4, 4, 0]],
    [3, 'lines', [0, 1, 1, 2, 2, 3, 3, 4]],
    [4, 'triangles', [0, 1, 2]],
    [5, 'triangles', [0, 1, 2, 1, 3, 2, 2, 3, 4]],
    [6, 'triangles', [1, 2, 0, 2, 3, 0, 3, 4, 0]],
  ])('unrolls mode %i as the specification lists it', async (mode, topology, order) => {
    const vertex = (i) => [i, i * i, 0];
    const draw = await drawOf((file) => ({
      mode,
      attributes: { POSITION: file.accessor('VEC3', [0, 1, 2, 3, 4].flatMap(vertex)) },
    }));
    expect(draw.topology).toBe(topology);
    expect(corners(draw)).toEqual(order.flatMap(vertex));
    expect(draw.material.unlit).toBe(topology !== 'triangles');
  });

  it('numbers triangles through the scene, with two ids for a line', async () => {
    const file = new GltfBuilder();
    for (const mode of [4, 2, 4]) file.root({ mesh: file.mesh({ mode }) });
    expect((await pose(file)).draws.map(({ firstId }) => firstId)).toEqual([0, 1, 7]);
  });
});

describe('accessors', () => {
  it('normalizes integers, with the lowest signed value at -1', async () => {
    const draw = await drawOf((file) => ({
      attributes: {
        POSITION: file.accessor('VEC3', Int16Array.of(-32768, 0, 0, 32767, 0, 0, 0, -32767, 0), { normalized: true }),
        COLOR_0: file.accessor('VEC3', Uint8Array.of(255, 0, 51, 255, 0, 51, 255, 0, 51), { normalized: true }),
      },
    }));
    expect(corners(draw)).toEqual([-1, 0, 0, 1, 0, 0, 0, -1, 0]);
    expect([...draw.colors.subarray(0, 4)]).toEqual(near([1, 0, 0.2, 1]));
  });

  it('reads interleaved data at an offset, with sparse values that have no offset of their own', async () => {
    const draw = await drawOf((file) => {
      const bufferView = file.view(Float32Array.of(9, 0, 0, 0, 9, 1, 0, 0, 9, 0, 1, 0), { byteStride: 16 });
      const indices = { bufferView: file.view(Uint16Array.of(2)), componentType: 5123 };
      const sparse = { count: 1, indices, values: { bufferView: file.view(Float32Array.of(0, 5, 0)) } };
      return {
        attributes: {
          POSITION: file.add('accessors', {
            bufferView,
            byteOffset: 4,
            componentType: 5126,
            type: 'VEC3',
            count: 3,
            sparse,
          }),
        },
      };
    });
    expect(corners(draw)).toEqual([0, 0, 0, 1, 0, 0, 0, 5, 0]);
  });

  it('fills an accessor without a view with zeros, and repairs the zero normals', async () => {
    const draw = await drawOf((file) => ({
      attributes: {
        POSITION: file.accessor('VEC3', [0, 0, 0, 0, 1, 0, 0, 0, 1]),
        NORMAL: file.add('accessors', { componentType: 5126, type: 'VEC3', count: 3 }),
      },
    }));
    expect([...draw.normals]).toEqual([1, 0, 0, 1, 0, 0, 1, 0, 0]);
  });

  it('frames only the vertices that indices use', async () => {
    const draw = await drawOf((file) => ({
      attributes: { POSITION: file.accessor('VEC3', [99, 99, 99, ...TRIANGLE]) },
      indices: file.accessor('SCALAR', Uint8Array.of(1, 2, 3)),
    }));
    expect(draw.bounds).toEqual({ min: [0, 0, 0], max: [1, 1, 0] });
    expect(corners(draw)).toEqual(TRIANGLE);
  });

  it('reads elements that are not whole words from a strided view', async () => {
    const file = new GltfBuilder();
    const bufferView = file.view(Int16Array.of(0, 0, 0, 9, -300, 0, 0, 9, 0, 2, 0), { byteStride: 8 });
    const POSITION = file.add('accessors', { bufferView, componentType: 5122, type: 'VEC3', count: 3 });
    file.root({ mesh: file.mesh({ attributes: { POSITION } }) });
    expect(corners((await pose(file)).draws[0])).toEqual([0, 0, 0, -300, 0, 0, 0, 2, 0]);
  });

  it('checks shared indices against the vertices of each mesh', async () => {
    const withSecond = (positions) => {
      const file = new GltfBuilder();
      const indices = file.accessor('SCALAR', Uint8Array.of(0, 1, 2));
      file.root({ mesh: file.mesh({ indices }) });
      file.root({ mesh: file.mesh({ indices, attributes: { POSITION: file.accessor('VEC3', positions) } }) });
      return pose(file);
    };
    await expect(withSecond([0, 0, 0, 1, 0, 0])).rejects.toThrow('meshes[1].primitives[0].indices: index 2');
    expect((await withSecond([0, 0, 0, 1, 0, 0, 0, 1, 0, 7, 7, 7])).draws[1].bounds.max).toEqual([1, 1, 0]);
  });

  it.each(['draco', 'meshopt'])('decodes %s to the same triangles', async (codec) => {
    const triangles = ({ draws: [draw] }) => {
      const points = corners(draw).map((value) => Math.round(48 * value));
      const vertex = (at) => String(points.slice(at, at + 3));
      return Array.from({ length: points.length / 9 }, (_, i) =>
        [0, 3, 6]
          .map((k) => vertex(9 * i + k))
          .sort()
          .join(' '),
      ).sort();
    };
    expect(triangles(await pose(await compress(sheet(6).glb(), codec)))).toEqual(triangles(await pose(sheet(6))));
  });
});

describe('transforms', () => {
  it('keeps normals perpendicular and front faces anticlockwise under any invertible matrix', async () => {
    const column = fc.array(fc.integer({ min: -4, max: 4 }), { minLength: 3, maxLength: 3 });
    const property = fc.property(column, column, column, fc.boolean(), async (x, y, z, hasNormals) => {
      fc.pre(dot(cross(x, y), z) !== 0);
      const draw = await drawOf(
        (file) => ({ attributes: hasNormals ? { NORMAL: file.accessor('VEC3', [0, 0, 2, 0, 0, 2, 0, 0, 2]) } : {} }),
        { matrix: [...x, 0, ...y, 0, ...z, 0, 1, 2, 3, 1] },
      );
      const [a, b, c] = [0, 3, 6].map((at) => corners(draw).slice(at, at + 3));
      const face = cross(difference(b, a), difference(c, a));
      expect(a).toEqual([1, 2, 3]);
      expect([...draw.normals.subarray(0, 3)]).toEqual(near(face.map((value) => value / Math.hypot(...face))));
      expect(dot(face, z)).toBeGreaterThan(0);
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });

  it('applies scale, rotation and translation in that order, parents last', async () => {
    const file = new GltfBuilder();
    const child = file.add('nodes', {
      mesh: file.mesh(),
      scale: [2, 3, 1],
      rotation: [0, 0, Math.SQRT1_2, Math.SQRT1_2],
      translation: [1, 0, 0],
    });
    file.root({ children: [child], scale: [10, 10, 10] });
    expect(corners((await pose(file)).draws[0])).toEqual(near([10, 0, 0, 10, 20, 0, -20, 0, 0]));
  });

  it('draws a surface that is scaled flat, and hides one that is scaled to nothing', async () => {
    const flat = await pose(triangleFile({ matrix: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1] }));
    expect([...flat.draws[0].normals.subarray(0, 3)]).toEqual([0, 0, 1]);
    expect(await pose(triangleFile({ scale: [0, 0, 0] }))).toMatchObject({ draws: [], bounds: undefined });
  });

  it('keeps millimetres at the radius of the Earth', async () => {
    const { origin, draws } = await pose(
      triangleFile({ translation: [6_371_000.25, 0, 0], scale: [0.001, 0.001, 0.001] }),
    );
    const xs = corners(draws[0]).filter((_, i) => i % 3 === 0);
    expect(xs.map((x) => x + origin[0])).toEqual(near([6_371_000.25, 6_371_000.251, 6_371_000.25], 7));
    expect((await pose(triangleFile({ translation: [5, 0, 0] }))).origin).toEqual([0, 0, 0]);
  });

  it('places instances before the node, and shares their indices', async () => {
    const file = new GltfBuilder();
    const attributes = {
      TRANSLATION: file.accessor('VEC3', [0, 0, 1, 0, 0, 2]),
      SCALE: file.accessor('VEC3', [1, 1, 1, 3, 1, 1]),
    };
    file.root({ mesh: file.mesh(), scale: [2, 2, 2], extensions: { EXT_mesh_gpu_instancing: { attributes } } });
    const { draws } = await pose(file);
    expect(draws.map(({ bounds }) => bounds.max)).toEqual([
      [2, 2, 2],
      [6, 2, 4],
    ]);
    expect(draws[1].indices).toBe(draws[0].indices);
  });
});

describe('scenes', () => {
  it('draws the default scene, or the one chosen by index or name', async () => {
    const file = triangleFile();
    file.json.scene = file.add('scenes', {
      name: 'far',
      nodes: [file.add('nodes', { mesh: 0, translation: [0, 0, 7] })],
    });
    const depths = async (scene) =>
      (await poseScene(await load(file, { scene }))).draws.map(({ bounds }) => bounds.max[2]);
    expect([await depths(undefined), await depths(0), await depths('far')]).toEqual([[7], [0], [7]]);
    await expect(depths(2)).rejects.toThrow('there is no scene "2". It has scenes[0], scenes[1] "far"');
  });

  it('hides the subtree of an invisible node', async () => {
    const file = triangleFile();
    file.root({ children: [file.add('nodes', { mesh: 0 })], extensions: { KHR_node_visibility: { visible: false } } });
    expect((await pose(file)).draws).toHaveLength(1);
  });

  it('places lights and cameras without their scale', async () => {
    const file = triangleFile();
    file.json.extensions = {
      KHR_lights_punctual: { lights: [{ type: 'spot', color: [1, 0.5, 0], intensity: 8, spot: {} }] },
    };
    file.add('cameras', { type: 'orthographic', orthographic: { xmag: 1, ymag: 1, znear: 0, zfar: 1 } });
    const camera = file.add('cameras', { type: 'perspective', perspective: { yfov: 1, znear: 0.5 } });
    const lookingDown = [-Math.SQRT1_2, 0, 0, Math.SQRT1_2];
    file.root({
      camera,
      translation: [0, 4, 0],
      rotation: lookingDown,
      scale: [3, 3, 3],
      extensions: { KHR_lights_punctual: { light: 0 } },
    });
    const { lights, cameras } = await pose(file);
    expect(lights).toEqual([
      {
        type: 'spot',
        intensity: [8, 4, 0],
        position: [0, 4, 0],
        direction: near([0, -1, 0]),
        range: Infinity,
        innerConeAngle: 0,
        outerConeAngle: Math.PI / 4,
      },
    ]);
    expect(cameras).toMatchObject([
      { index: 1, projection: { type: 'perspective', yFov: 1, near: 0.5, far: Infinity } },
    ]);
    expect([...cameras[0].transform]).toEqual(near([1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, 4, 0, 1]));
  });

  it('gives each face of a folded mesh its own flat normal', async () => {
    const draw = await drawOf((file) => ({
      attributes: { POSITION: file.accessor('VEC3', [...TRIANGLE, 0, 0, 1]) },
      indices: file.accessor('SCALAR', Uint8Array.of(0, 1, 2, 0, 2, 3)),
    }));
    expect(atCorners(draw, draw.normals)).toEqual([0, 0, 1, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0, 0, 1, 0, 0]);
  });
});
