export {
  ModelBoneCollection,
  ModelEffectCollection,
  ModelMeshCollection,
  ModelMeshPartCollection,
} from '../models/collections.ts'
export { Model } from '../models/Model.ts'
export { ModelBone } from '../models/ModelBone.ts'
export { ModelMesh } from '../models/ModelMesh.ts'
export { ModelMeshPart } from '../models/ModelMeshPart.ts'
export { ModelSkin } from '../models/ModelSkin.ts'
export { EffectParameterCollection, EffectPassCollection, EffectTechniqueCollection } from './collections.ts'
export { Effect, EffectMaterial } from './Effect.ts'
export { EffectParameter, type EffectValue } from './EffectParameter.ts'
export { EffectPass, EffectTechnique } from './EffectTechnique.ts'
export * from './enums.ts'
export type { EffectSource, PassSource } from './glsl/describeGlsl.ts'
export { AlphaTestEffect } from './stock/AlphaTestEffect.ts'
export { BasicEffect } from './stock/BasicEffect.ts'
export { DirectionalLight } from './stock/DirectionalLight.ts'
export { DualTextureEffect } from './stock/DualTextureEffect.ts'
export { EnvironmentMapEffect } from './stock/EnvironmentMapEffect.ts'
export type * from './stock/interfaces.ts'
export { SkinnedEffect } from './stock/SkinnedEffect.ts'
