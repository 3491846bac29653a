import { type BasicEffect, type ContentManager, MathHelper, Matrix, Vector3 } from 'cna-run'
import type { Battle, Projectile } from '../rules/Battle.ts'
import type { Creep } from '../rules/Creep.ts'
import type { Tower } from '../rules/Tower.ts'
import { getYaw } from '../rules/yaw.ts'
import type { OrbitCamera } from './OrbitCamera.ts'
import { createWorldMatrix, PosableModel } from './PosableModel.ts'

const MODEL_NAMES = [
  'props',
  'ballista',
  'cannon',
  'frost',
  'slime',
  'wasp',
  'golem',
  'king',
  'bolt',
  'cannonball',
  'shard',
] as const
const PROJECTILE_MODELS = { ballista: 'bolt', cannon: 'cannonball', frost: 'shard' } as const
const NO_TINT = Vector3.One
const HIT_TINT = new Vector3(1.7)
const FROST_TINT = new Vector3(0.55, 1.5, 2)

/** Draws the props, towers, projectiles and creeps, animated from the state of a battle. */
export class UnitRenderer {
  readonly #models: Record<string, PosableModel>
  readonly #effect: BasicEffect
  readonly #camera: OrbitCamera
  #shadowMatrix: Matrix | undefined

  constructor(content: ContentManager, effect: BasicEffect, camera: OrbitCamera) {
    this.#models = Object.fromEntries(MODEL_NAMES.map((name) => [name, new PosableModel(content, name, effect)]))
    this.#effect = effect
    this.#camera = camera
  }

  /** If `shadowMatrix` is specified, draws shadows by multiplying each world matrix by `shadowMatrix`. */
  draw(battle: Battle, timeSeconds: number, shadowMatrix?: Matrix): void {
    this.#shadowMatrix = shadowMatrix
    const { props } = this.#models
    props.setBonePose('vortex', Matrix.createRotationX(timeSeconds * 2))
    props.setBonePose(
      'crystal',
      createWorldMatrix(new Vector3(0, 0.07 * Math.sin(timeSeconds * 2), 0), timeSeconds, 0.4 + 0.06 * battle.lives),
    )
    this.#drawModel(props, Matrix.Identity)
    for (const tower of battle.towers) this.#drawTower(tower)
    for (const projectile of battle.projectiles) this.#drawProjectile(projectile)
    for (const creep of battle.creeps) this.#drawCreep(creep)
    this.#setTint(NO_TINT)
  }

  #drawTower({ kind, position, yaw, level, ageSeconds, secondsSinceShot }: Tower): void {
    const recoilAmount = Math.exp(-9 * secondsSinceShot)
    const weaponTransform =
      kind === 'frost'
        ? createWorldMatrix(Vector3.Zero, ageSeconds * 2, 1 + 0.4 * recoilAmount)
        : Matrix.createTranslation(0, 0, -0.18 * recoilAmount).multiply(
            Matrix.createRotationX(kind === 'cannon' ? -0.45 : 0.1),
          )
    const model = this.#models[kind]
      .setBonePose('turret', Matrix.createRotationY(yaw))
      .setBonePose('weapon', weaponTransform)
    const oscillation = 0.5 * Math.exp(-7 * ageSeconds) * Math.cos(18 * ageSeconds)
    const [horizontalScale, verticalScale] = [0.88 + 0.1 * level + oscillation / 2, 0.76 + 0.2 * level - oscillation]
    this.#drawModel(model, createWorldMatrix(position, 0, new Vector3(horizontalScale, verticalScale, horizontalScale)))
  }

  #drawProjectile({ tower, target, progress }: Projectile): void {
    const position = Vector3.lerp(tower.position, target.position, progress)
    const arcHeight = tower.kind === 'cannon' ? Math.sin(progress * Math.PI) : 0
    position.y = MathHelper.lerp(0.95, 0.3, progress) + arcHeight
    this.#drawModel(
      this.#models[PROJECTILE_MODELS[tower.kind]],
      createWorldMatrix(position, getYaw(tower.position, target.position)),
    )
  }

  #drawCreep({ kind, position, yaw, distance, chillSeconds, secondsSinceHit }: Creep): void {
    const model = this.#models[kind]
    const swingAmount = Math.sin(distance * (kind === 'wasp' ? 16 : 8))
    if (kind === 'wasp' || kind === 'golem') {
      const createRotation = kind === 'wasp' ? Matrix.createRotationZ : Matrix.createRotationX
      model
        .setBonePose('left', createRotation(0.7 * swingAmount))
        .setBonePose('right', createRotation(-0.7 * swingAmount))
    } else {
      const bodyScale = new Vector3(1 - 0.1 * swingAmount, 1 + 0.2 * swingAmount, 1 - 0.1 * swingAmount)
      model.setBonePose('body', createWorldMatrix(new Vector3(0, 0.14 * Math.max(0, swingAmount), 0), 0, bodyScale))
    }
    this.#setTint(secondsSinceHit < 0.07 ? HIT_TINT : chillSeconds > 0 ? FROST_TINT : NO_TINT)
    const spawnScale = Math.min(1, 0.2 + 2 * distance)
    this.#drawModel(model, createWorldMatrix(position, yaw, spawnScale * (kind === 'king' ? 2.2 : 1.1)))
  }

  #setTint(color: Vector3): void {
    if (!this.#shadowMatrix) this.#effect.diffuseColor = color
  }

  #drawModel(model: PosableModel, world: Matrix): void {
    model.draw(this.#shadowMatrix ? world.multiply(this.#shadowMatrix) : world, this.#camera)
  }
}
