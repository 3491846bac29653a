import type { Matrix } from '../../../math/Matrix.ts'
import type { Vector3 } from '../../../math/Vector3.ts'
import type { DirectionalLight } from './DirectionalLight.ts'

/** An effect with world, view and projection matrices. Required by `Model.draw`. */
export interface IEffectMatrices {
  /** The matrix from object space to world space. */
  world: Matrix
  /** The matrix from world space to view space. */
  view: Matrix
  /** The matrix from view space to clip space. */
  projection: Matrix
}

/** An effect with linear fog. */
export interface IEffectFog {
  /** Whether fog is enabled. */
  fogEnabled: boolean
  /** The distance from the camera at which fog begins. */
  fogStart: number
  /** The distance from the camera at which fog is fully opaque. */
  fogEnd: number
  /** The fog's RGB colour, from 0 to 1. */
  fogColor: Vector3
}

/** An effect with an ambient light and three directional lights. */
export interface IEffectLights {
  /** Whether lighting is enabled. */
  lightingEnabled: boolean
  /** The ambient light's RGB colour, from 0 to 1. */
  ambientLightColor: Vector3
  /** The first light. */
  readonly directionalLight0: DirectionalLight
  /** The second light. */
  readonly directionalLight1: DirectionalLight
  /** The third light. */
  readonly directionalLight2: DirectionalLight
  /** Enables XNA's default key, fill and back lights. */
  enableDefaultLighting(): void
}
