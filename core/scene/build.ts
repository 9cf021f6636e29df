import { InputError } from '../errors.js';
import { cos, radians, sin } from '../math/elementary.js';
import type { Vector4 } from '../math/types.js';
import type { OpenScene, ReadContext } from './assemble.js';
import { createLight } from './create-light.js';
import { createMaterial } from './create-material.js';
import type {
  LightDescription,
  MaterialDescription,
  MeshDescription,
  NodeDescription,
  Numbers,
  SceneCameraDescription,
  SceneDescription,
  ShapeDescription,
  TransformDescription,
} from './description.js';
import type { Geometry, SceneGraph, SceneNode, Transform } from './graph.js';
import type { Budget } from './limits.js';
import type { Material } from './material.js';
import type { Projection } from './posed.js';
import { shapeBytes, shapeMesh } from './shapes.js';
import { rigidFrame, writeUnit } from './transform.js';
import { CORNERS, checkFinite, checkIndices, dropUnusedVertices, sequence, widen } from './vertices.js';

/** Copies the arrays, so that the caller may reuse them. */
function geometryOf(mesh: MeshDescription, place: string): Geometry {
  const { topology = 'triangles' } = mesh;
  const count = mesh.positions.length / 3;
  if (!Number.isInteger(count))
    throw new InputError(`${place}.positions: ${mesh.positions.length} values are not whole XYZ triples`);
  const copy = (name: string, values: Numbers, size: number): Float32Array => {
    if (values.length !== size * count) {
      throw new InputError(`${place}.${name}: ${count} vertices need ${size * count} values, not ${values.length}`);
    }
    return checkFinite(new Float32Array(values), `${place}.${name}`);
  };
  if (mesh.indices) checkIndices(mesh.indices, count, `${place}.indices`);
  const indices = mesh.indices ? new Uint32Array(mesh.indices) : sequence(count);
  if (indices.length % CORNERS[topology] !== 0) {
    throw new InputError(`${place}: ${indices.length} corners do not make whole ${topology}`);
  }
  const { normals, tangents, colors } = mesh;
  return {
    topology,
    indices,
    positions: copy('positions', mesh.positions, 3),
    normals: normals && copy('normals', normals, 3),
    tangents: tangents && copy('tangents', tangents, 4),
    colors: colors && (colors.length === 3 * count ? widen(copy('colors', colors, 3), 1) : copy('colors', colors, 4)),
    uvSets: new Map([mesh.uvs, mesh.uvs1].flatMap((uvs, set) => (uvs ? [[set, copy(`uvs${set || ''}`, uvs, 2)]] : []))),
  };
}

function quaternionOf(rotation: TransformDescription['rotation']): Vector4 | undefined {
  if (!rotation || !('axis' in rotation)) return rotation;
  const axis = new Float64Array(3);
  writeUnit(axis, 0, ...rotation.axis);
  const half = radians(rotation.degrees) / 2;
  return [axis[0] * sin(half), axis[1] * sin(half), axis[2] * sin(half), cos(half)];
}

export function transformOf({ matrix, translation, rotation, scale }: TransformDescription): Transform {
  return {
    matrix: matrix && new Float64Array(matrix),
    translation,
    rotation: quaternionOf(rotation),
    scale: typeof scale === 'number' ? [scale, scale, scale] : scale,
  };
}

function lightNode(light: LightDescription, name: string, place: string): SceneNode {
  const { position = [0, 0, 0], direction: [x, y, z] = [0, 0, -1] } = light;
  return {
    name,
    matrix: rigidFrame(position, [-x, -y, -z], [0, 1, 0]),
    light: createLight(light, `${place}: ${name}`),
  };
}

function cameraNode(camera: SceneCameraDescription, index: number, place: string): SceneNode {
  const name = `cameras[${index}]`;
  const { position, target = [0, 0, 0], up = [0, 1, 0], fov = 45, height } = camera;
  const [x, y, z] = position.map((value, axis) => value - target[axis]);
  const distance = Math.sqrt(x * x + y * y + z * z);
  if (distance === 0) throw new InputError(`${place}: ${name}: the position and the target are the same point`);
  const { near = distance / 1000, far = height === undefined ? Infinity : 100 * distance } = camera;
  if (far <= near) throw new InputError(`${place}: ${name}: far must be beyond near`);
  const projection: Projection =
    height === undefined
      ? { type: 'perspective', yFov: radians(fov), near, far }
      : { type: 'orthographic', halfWidth: height / 2, halfHeight: height / 2, near, far };
  return { name, matrix: rigidFrame(position, [x, y, z], up), camera: { index, projection } };
}

/** The nodes of a description whose types are right. A mesh or material that is used twice is built once. */
export function buildNodes(description: SceneDescription, place: string, budget: Budget): SceneNode[] {
  const geometries = new Map<MeshDescription | ShapeDescription, Geometry>();
  const materials = new Map<MaterialDescription | undefined, Material>();
  const nodes: SceneNode[] = [];

  const add = (given: NodeDescription, path: string, depth: number, parent?: SceneNode): void => {
    budget.check('nodeDepth', depth, place);
    budget.spend('nodes', 1, place);
    const { mesh } = given;
    const material = materials.getOrInsertComputed(given.material, () => createMaterial(given.material));
    const geometry =
      mesh &&
      geometries.getOrInsertComputed(mesh, () => {
        const where = `${place}: ${path}.mesh`;
        if ('shape' in mesh) budget.spend('geometryBytes', shapeBytes(mesh), where);
        const whole = geometryOf('shape' in mesh ? shapeMesh(mesh) : mesh, where);
        return dropUnusedVertices({ name: 'mesh', material, geometry: whole }, (bytes) =>
          budget.spend('geometryBytes', bytes, where),
        ).geometry;
      });
    const primitives = geometry?.indices.length ? [{ name: 'mesh', geometry, material }] : undefined;
    const node = { name: given.name ?? path, parent, primitives, ...transformOf(given) };
    nodes.push(node);
    for (const [index, child] of (given.children ?? []).entries())
      add(child, `${path}.children[${index}]`, depth + 1, node);
  };

  for (const [index, node] of (description.nodes ?? []).entries()) add(node, `nodes[${index}]`, 1);
  const lights = description.lights?.map((light, index) => lightNode(light, `lights[${index}]`, place)) ?? [];
  const cameras = description.cameras?.map((camera, index) => cameraNode(camera, index, place)) ?? [];
  return [...nodes, ...lights, ...cameras];
}

export function openDescription(description: SceneDescription, { name, budget }: ReadContext): OpenScene {
  const { environment, defaults } = description;
  const read = async (): Promise<SceneGraph> => ({
    nodes: buildNodes(description, name, budget),
    animations: [],
    variants: [],
  });
  return { environment, defaults, read };
}
