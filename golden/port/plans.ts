/** Changes to a frame's plan. */
import type { FramePlan } from '../../core/frame/types.js';
import type { Material } from '../../core/scene/material.js';
import type { Draw } from '../../core/scene/posed.js';

/** Changes a frame, and the backdrop that its glass shows. */
export function changePlan<Plan extends FramePlan>(plan: Plan, change: (pass: FramePlan) => Partial<FramePlan>): Plan {
  return { ...plan, backdrop: plan.backdrop && changePlan(plan.backdrop, change), ...change(plan) };
}

export function changeMaterials(plan: FramePlan, change: (material: Material) => Material): FramePlan {
  const materials = new Map<Material, Material>();
  const changeDraw = (draw: Draw): Draw => {
    const material = materials.getOrInsertComputed(draw.material, () => change(draw.material));
    return material === draw.material ? draw : { ...draw, material };
  };
  return changePlan(plan, ({ solid, blended }) => ({ solid: solid.map(changeDraw), blended: blended.map(changeDraw) }));
}

export function materialsOf({ solid, blended }: FramePlan): Material[] {
  return [...new Set([...solid, ...blended].map(({ material }) => material))];
}
