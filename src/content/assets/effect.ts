import { parse } from 'pathe'
import { InvalidDataException, NotSupportedException } from '../../core/errors.ts'
import { parseMgfx } from '../../formats/mgfx/parseMgfx.ts'
import type { GraphicsDevice } from '../../graphics/device/GraphicsDevice.ts'
import { Effect, EffectMaterial } from '../../graphics/effects/Effect.ts'
import type { EffectValue } from '../../graphics/effects/EffectParameter.ts'
import { describeMgfx } from '../../graphics/effects/mgfx/describeMgfx.ts'
import { AlphaTestEffect } from '../../graphics/effects/stock/AlphaTestEffect.ts'
import { BasicEffect } from '../../graphics/effects/stock/BasicEffect.ts'
import { DualTextureEffect } from '../../graphics/effects/stock/DualTextureEffect.ts'
import { EnvironmentMapEffect } from '../../graphics/effects/stock/EnvironmentMapEffect.ts'
import { SkinnedEffect } from '../../graphics/effects/stock/SkinnedEffect.ts'
import { Texture2D } from '../../graphics/textures/Texture2D.ts'
import { TextureCube } from '../../graphics/textures/TextureCube.ts'
import { Vector2 } from '../../math/Vector2.ts'
import { Vector3 } from '../../math/Vector3.ts'
import { Vector4 } from '../../math/Vector4.ts'
import type { AssetContext, AssetLoader, TypedLoader } from '../AssetContext.ts'
import type { IXnbReader, ReaderTable } from './IXnbReader.ts'

/** A fragment shader for SpriteBatch, or both stages under `#ifdef VERTEX` and `#ifdef FRAGMENT`. */
const glslLoader: AssetLoader<Effect> = {
  extensions: ['.glsl'],
  create: (file, context) =>
    assignEffectName(new Effect(context.graphicsDevice, { name: context.assetName, fragment: file.text }), context),
}

/** A fragment shader, with the vertex shader of the same name if there is one. */
const shaderPairLoader: AssetLoader<Effect> = {
  extensions: ['.frag'],
  create(file, context) {
    const vertex = context.find(`${parse(file.path).name}.vert`)?.text
    return assignEffectName(
      new Effect(context.graphicsDevice, { name: context.assetName, vertex, fragment: file.text }),
      context,
    )
  },
}

/** The output of MonoGame's effect compiler, outside an .xnb. */
const mgfxLoader: AssetLoader<Effect> = {
  extensions: ['.mgfx', '.mgfxo', '.fxb'],
  create: (file, context) => createCompiledEffect(file.bytes, context),
}

const hlslLoader: AssetLoader<Effect> = {
  extensions: ['.fx'],
  create() {
    throw new NotSupportedException(
      "the file is Direct3D's HLSL (.fx). Build it with MonoGame's pipeline for DesktopGL, or write it in GLSL as a .glsl file",
    )
  },
}

export const effectLoaders: readonly TypedLoader[] = [
  [Effect, glslLoader],
  [Effect, shaderPairLoader],
  [Effect, mgfxLoader],
  [Effect, hlslLoader],
]

export const effectReaders: ReaderTable = {
  Effect: [Effect, (input) => createCompiledEffect(input.readBytes(input.readInt32()), input.context)],
  EffectMaterial: [EffectMaterial, readEffectMaterial],
  BasicEffect: createStockEffectReader(BasicEffect, (input) => {
    const texture = input.readExternalReference(Texture2D)
    return {
      texture,
      textureEnabled: texture !== null,
      ...readSpecularMaterial(input),
      vertexColorEnabled: input.readBoolean(),
    }
  }),
  SkinnedEffect: createStockEffectReader(SkinnedEffect, (input) => ({
    texture: input.readExternalReference(Texture2D),
    weightsPerVertex: input.readInt32(),
    ...readSpecularMaterial(input),
  })),
  AlphaTestEffect: createStockEffectReader(AlphaTestEffect, (input) => ({
    texture: input.readExternalReference(Texture2D),
    alphaFunction: input.readInt32(),
    referenceAlpha: input.readInt32(),
    ...readUnlitMaterial(input),
  })),
  DualTextureEffect: createStockEffectReader(DualTextureEffect, (input) => ({
    texture: input.readExternalReference(Texture2D),
    texture2: input.readExternalReference(Texture2D),
    ...readUnlitMaterial(input),
  })),
  EnvironmentMapEffect: createStockEffectReader(EnvironmentMapEffect, (input) => ({
    texture: input.readExternalReference(Texture2D),
    environmentMap: input.readExternalReference(TextureCube),
    environmentMapAmount: input.readSingle(),
    environmentMapSpecular: input.readVector3(),
    fresnelFactor: input.readSingle(),
    diffuseColor: input.readVector3(),
    emissiveColor: input.readVector3(),
    alpha: input.readSingle(),
  })),
}

function createStockEffectReader<T extends Effect>(
  type: new (device: GraphicsDevice) => T,
  readSettings: (input: IXnbReader) => Partial<T>,
): ReaderTable[string] {
  return [
    type,
    (input) => Object.assign(input.context.own(new type(input.context.graphicsDevice)), readSettings(input)),
  ]
}

function readSpecularMaterial(input: IXnbReader) {
  return {
    diffuseColor: input.readVector3(),
    emissiveColor: input.readVector3(),
    specularColor: input.readVector3(),
    specularPower: input.readSingle(),
    alpha: input.readSingle(),
  }
}

function readUnlitMaterial(input: IXnbReader) {
  return { diffuseColor: input.readVector3(), alpha: input.readSingle(), vertexColorEnabled: input.readBoolean() }
}

function readEffectMaterial(input: IXnbReader): EffectMaterial {
  const effect = input.readExternalReference(Effect)
  if (!effect) throw new InvalidDataException('the data is corrupt: the effect reference of an EffectMaterial is empty')
  const material = input.context.own(new EffectMaterial(effect))
  for (const [name, value] of input.readObject(Map) as Map<string, EffectValue>) {
    // A material also has parameters from the modeling tool, which the effect may not use.
    const parameter = material.parameters.get(name)
    if (value instanceof Vector2 || value instanceof Vector3 || value instanceof Vector4) {
      // The file often stores three components where the shader declares four.
      const { x, y, z = 0, w = 1 } = value as Vector4
      parameter?.setValue([x, y, z, w].slice(0, parameter.columnCount))
    } else parameter?.setValue(value)
  }
  return material
}

function createCompiledEffect(code: Uint8Array, context: AssetContext): Effect {
  return assignEffectName(new Effect(context.graphicsDevice, describeMgfx(parseMgfx(code), context.assetName)), context)
}

function assignEffectName(effect: Effect, { assetName }: AssetContext): Effect {
  effect.name = assetName
  return effect
}
