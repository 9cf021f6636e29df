import type { FramePlan } from '../../core/frame/types.js';
import type { DepthMaps, ScreenOcclusion, Shadows, SkyLights } from '../../core/visibility/types.js';
import { changingBuffer } from '../bindings.js';
import { frameGroup } from '../frame-group.js';
import { DEPTH_FORMAT } from '../pipelines.js';
import type { Binding, Resources } from '../resources.js';
import { packStructs } from '../structs.js';
import { setGuardedViewport } from '../viewport.js';
import { drawSurfaces } from './surfaces.js';

const NO_MAPS: DepthMaps = { width: 1, height: 1, doubleSided: false, layers: [] };

async function drawDepthMaps(resources: Resources, plan: FramePlan, name: string, maps = NO_MAPS): Promise<Binding> {
  const { width, height, doubleSided, layers } = maps;
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.TEXTURE_BINDING;
  const target = resources.texture([name], { size: [width, height, layers.length || 1], format: DEPTH_FORMAT, usage });
  for (const [layer, { viewProjection, draws }] of layers.entries()) {
    const view = { ...plan.view, width, height, viewProjection };
    const layerPlan = {
      ...plan,
      view,
      lights: [],
      anisotropy: 1,
      aov: undefined,
      visibility: undefined,
      runs: undefined,
    };
    await resources.submit((encoder) => {
      const state = {
        plan: layerPlan,
        target,
        frame: frameGroup(resources, layerPlan, {}),
        depthInShader: false,
        doubleSided,
      };
      const attachment = resources.view(target, { dimension: '2d', baseArrayLayer: layer, arrayLayerCount: 1 });
      const pass = encoder.beginRenderPass({
        colorAttachments: [],
        depthStencilAttachment: { view: attachment, depthClearValue: 0, depthLoadOp: 'clear', depthStoreOp: 'store' },
      });
      setGuardedViewport(pass, target);
      drawSurfaces(resources, pass, state, draws, false);
      pass.end();
    });
  }
  return {
    layout: { texture: { sampleType: 'depth', viewDimension: '2d-array' } },
    resource: resources.view(target, { dimension: '2d-array' }),
  };
}

function packShadows(shadows?: Shadows): ArrayBuffer {
  const rows = shadows?.lights.map((light) => ({
    ...light,
    isCube: Number(light.isCube),
    faceShare: shadows.faceShare,
  }));
  return packStructs('Shadow', rows ?? []);
}

function packPatches(sky?: SkyLights): ArrayBuffer {
  return packStructs('SkyPatch', sky?.lights.map((light) => ({ ...light })) ?? []);
}

function packScreen(screen?: ScreenOcclusion): ArrayBuffer {
  const { inverseViewProjection, radius, strength, taps = [] } = screen ?? {};
  return packStructs('ScreenOcclusion', [
    { inverseViewProjection, radius, strength, taps: taps.flatMap((tap) => [...tap, 0, 0]) },
  ]);
}

/** Draws the frame's depth maps. Returns the bindings of visibility.wgsl, which follow those of frame.wgsl. */
export async function drawVisibility(resources: Resources, plan: FramePlan): Promise<Binding[]> {
  const { shadows, sky, screen, ground } = plan.visibility ?? {};
  return [
    await drawDepthMaps(resources, plan, 'shadow maps', shadows?.maps),
    changingBuffer(resources, 'shadows', 'read-only-storage', packShadows(shadows)),
    await drawDepthMaps(resources, plan, 'occlusion maps', (sky ?? screen)?.maps),
    changingBuffer(resources, 'sky patches', 'read-only-storage', packPatches(sky)),
    await drawDepthMaps(resources, plan, 'ground maps', ground?.maps),
    changingBuffer(resources, 'ground patches', 'read-only-storage', packPatches(ground)),
    changingBuffer(resources, 'screen occlusion', 'uniform', packScreen(screen)),
  ];
}
