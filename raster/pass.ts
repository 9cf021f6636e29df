/** One run of the rasterizer: project, clip, bin, then draw the tiles. */

import type { Session } from '../core/engine/engine.js';
import { InputError } from '../core/errors.js';
import { type FramePlan, runsOf, type View } from '../core/frame/types.js';
import { Bound, fixed, int, Table } from '../core/kernel/index.js';
import type { Material } from '../core/scene/material.js';
import type { Draw } from '../core/scene/posed.js';
import type { Region } from '../core/texture/window.js';
import { binTriangles } from './geometry/bin.js';
import { clipSpans, type Unclipped } from './geometry/clip.js';
import { type Samples, tilePixels } from './geometry/grid.js';
import { projectMeshes, viewportOf } from './geometry/project.js';
import { partOf, vertexBias } from './geometry/triangles.js';
import { type Mesh, uploadMesh, type VertexLayout } from './geometry/vertices.js';
import { bindMaskTest } from './surface/kernels.js';
import { MAX_SHADERS } from './tile/memory.js';
import { reportRegions } from './tile/progress.js';
import { drawTile, SHADER_MODES, type Shader, type TilePass } from './tile/tile.js';

export interface Pass extends Pick<TilePass, 'background' | 'resolve' | 'blank'>, Pick<FramePlan, 'runs'> {
  readonly view: Pick<View, 'width' | 'height' | 'viewProjection'>;
  readonly samples: Samples;
  readonly subpixelBits: number;
  readonly anisotropy: number;
  readonly solid: readonly Draw[];
  readonly blended: readonly Draw[];
  /** Draws back faces whatever the material says. */
  readonly doubleSided?: boolean;
  /** Absent in a pass that wants only depth. */
  readonly bindShading?: (material: Material, layout: VertexLayout, blends: boolean) => Promise<Bound>;
  /** Tiles outside it are left as they are. It does not go with `onFinished`. */
  readonly scissor?: Region;
  /** Told of each region that is finished, while the pass runs. */
  readonly onFinished?: (region: Region) => void;
}

/** Stands where the tile kernel makes no call. */
const UNUSED = new Bound(0, 0);

async function bindShader(
  session: Session,
  pass: Pass,
  material: Material,
  layout: VertexLayout,
  blends: boolean,
): Promise<Shader> {
  const masks = material.alphaMode === 'mask';
  return {
    mode: int(SHADER_MODES[blends ? 'blend' : masks ? 'mask' : 'opaque']),
    test: masks ? await bindMaskTest(session, material, layout, pass) : UNUSED,
    shade: (await pass.bindShading?.(material, layout, blends)) ?? UNUSED,
  };
}

/** Draws with the same material and attributes share a shader. Returns the shaders, and each draw's index among them. */
async function bindShaders(
  session: Session,
  pass: Pass,
  draws: readonly Draw[],
  meshes: readonly Mesh[],
): Promise<[Shader[], number[]]> {
  const shaders: Shader[] = [];
  const indices: number[] = [];
  const known = new Map<Material, Map<VertexLayout, number>>();
  for (const [index, { material }] of draws.entries()) {
    const { layout } = meshes[index];
    const byLayout = known.getOrInsertComputed(material, () => new Map());
    let shader = byLayout.get(layout);
    if (shader === undefined) {
      shader = shaders.push(await bindShader(session, pass, material, layout, index >= pass.solid.length)) - 1;
      byLayout.set(layout, shader);
    }
    indices.push(shader);
  }
  if (shaders.length > MAX_SHADERS)
    throw new InputError(`The view shows ${shaders.length} materials; the limit is ${MAX_SHADERS}`);
  return [shaders, indices];
}

function tilesOver(region: Region, size: number): { left: number; top: number; across: number; down: number } {
  const [left, top] = [Math.floor(region.left / size), Math.floor(region.top / size)];
  return { left, top, across: Math.ceil(region.right / size) - left, down: Math.ceil(region.bottom / size) - top };
}

export function rasterize(session: Session, pass: Pass): Promise<void> {
  const { view, samples, background, resolve, blank } = pass;
  const size = tilePixels(samples);
  const all = tilesOver({ left: 0, top: 0, right: view.width, bottom: view.height }, size);
  const drawn = pass.scissor ? tilesOver(pass.scissor, size) : all;
  const tileCount = all.across * all.down;
  const screen = {
    width: int(view.width),
    height: int(view.height),
    samples: fixed(samples),
    tilesAcross: int(all.across),
  };
  const viewport = viewportOf(view, pass.subpixelBits);
  const draws = [...pass.solid, ...pass.blended];

  return session.temporarily(async () => {
    const meshes: Mesh[] = [];
    for (const draw of draws) meshes.push(await uploadMesh(session, draw));
    const [shaders, shaderIndices] = await bindShaders(session, pass, draws, meshes);
    const firstScreenVertices = await projectMeshes(session, meshes, viewport);
    const sources = draws.flatMap((draw, index): Unclipped[] => {
      const { material, firstId, bounds } = draw;
      const [mesh, screen] = [meshes[index], firstScreenVertices[index]];
      const span = {
        count: mesh.triangleCount,
        indices: mesh.indices,
        screen,
        vertexBias: vertexBias(mesh.vertices, screen, mesh.layout.floats),
        firstId,
        idStep: 1,
        shader: shaderIndices[index],
        doubleSided: Number(pass.doubleSided || material.doubleSided),
      };
      return runsOf(pass, draw).map(({ first, count }) => ({ span: partOf(span, first, count), mesh, bounds }));
    });
    const bins = await binTriangles(session, await clipSpans(session, sources, viewport), screen, tileCount);
    const hasMasks = shaders.some(({ test }) => test !== UNUSED);
    const rows = shaders.length > 0 ? shaders : [{ mode: int(0), test: UNUSED, shade: UNUSED }];
    const tiles = {
      screen,
      firstTile: [int(drawn.left), int(drawn.top)] as const,
      columns: int(drawn.across),
      bins,
      shaders: new Table(rows),
      hasMasks,
      hasBlending: pass.blended.length > 0,
      background,
      resolve,
      blank,
    };
    const starts = session.ints(bins.starts.integer, tileCount + 1);
    const isDrawn = (tile: number): boolean => blank !== 'skip' || starts[tile] !== starts[tile + 1];
    await session.run(
      drawTile,
      tiles,
      drawn.across * drawn.down,
      pass.onFinished && reportRegions(view, size, isDrawn, pass.onFinished),
    );
  });
}
