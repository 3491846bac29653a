import { Color, MathHelper, type SoundEffect } from 'cna-run'
import type { Assets } from '../loadAssets.ts'
import { palette } from '../palette.ts'
import type { Arena, ArenaEvent } from '../rules/Arena.ts'
import type { Body } from '../rules/Body.ts'
import { Enemy } from '../rules/Enemy.ts'
import { getAngle, SCREEN } from '../rules/field.ts'
import type { SceneryRenderer } from './SceneryRenderer.ts'

const RICOCHET_BURST = { count: 10, maxSpeed: 260, maxLifetimeSeconds: 0.5 }
const GEM_BURST = { count: 12, maxSpeed: 160, maxLifetimeSeconds: 0.4 }

/** Produces particles, sounds, camera shake and gamepad vibration for arena events. */
export class ArenaEffects {
  /** Each sound plays at most once per tick, because simultaneous copies would only add up to an excessive volume. */
  readonly #soundsPlayedThisTick = new Set<SoundEffect>()

  constructor(
    readonly scenery: SceneryRenderer,
    readonly sounds: Assets['sounds'],
  ) {}

  /** Emits the ship's exhaust particles and displaces the grid around bullets. Call once per tick. */
  update({ ship, bullets }: Arena): void {
    const { particles, grid } = this.scenery
    this.#soundsPlayedThisTick.clear()
    for (const bullet of bullets) grid.applyImpulse(bullet.position, 55, 45)
    if (ship.isDestroyed || ship.velocity.length() < 60) return
    const angle = getAngle(ship.velocity) + MathHelper.Pi
    particles.emit(ship.position, palette.dart, {
      count: 3,
      maxSpeed: 190,
      maxLifetimeSeconds: 0.55,
      angle,
      spreadAngle: 0.7,
    })
  }

  handleEvent(event: ArenaEvent, body: Body): void {
    const { scenery, sounds } = this
    const { position, radius } = body
    const color = body instanceof Enemy ? palette[body.kind] : palette.ship
    switch (event) {
      case 'ricochet':
        scenery.particles.emit(position, palette.bullet, RICOCHET_BURST)
        break
      case 'gem':
        scenery.particles.emit(position, palette.gem, GEM_BURST)
        break
      case 'warp':
        scenery.grid.applyImpulse(position, radius * 5, -180)
        break
      case 'kill':
        scenery.addExplosion(position, color, (radius / 15) ** 2)
        scenery.cameraShake.raiseIntensity(Math.min(1, radius / 45))
        if (radius > 50) this.#playSound(sounds.blast, body)
        break
      case 'bomb':
      case 'death':
        scenery.addExplosion(position, event === 'bomb' ? palette.seeker : Color.Gold, 9)
        scenery.cameraShake.raiseIntensity(1)
        this.#playSound(sounds.blast, body)
        return
    }
    if (event !== 'ricochet') this.#playSound(sounds[event], body)
  }

  /** Plays `sound` with a small random pitch offset, panned according to `position.x`. */
  #playSound(sound: SoundEffect, { position }: Body): void {
    if (this.#soundsPlayedThisTick.has(sound)) return
    this.#soundsPlayedThisTick.add(sound)
    sound.play(0.55, (Math.random() - 0.5) * 0.15, position.x / SCREEN.width - 0.5)
  }
}
