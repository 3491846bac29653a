import {
  BoundingBox,
  ButtonState,
  Buttons,
  GamePad,
  Keys,
  Mouse,
  Plane,
  PlayerIndex,
  Point,
  type Ray,
  Vector3,
} from 'cna-run'
import { controls, InputBinding } from '../shared/controls.ts'
import { getTileAtPosition, isLand } from './rules/island.ts'
import type { Tower } from './rules/Tower.ts'
import { BUTTONS } from './view/Hud.ts'
import type { OrbitCamera } from './view/OrbitCamera.ts'

/** The bindings specific to this game, in addition to the shared `controls`. */
export const actions = {
  ballista: new InputBinding([Keys.D1], []),
  cannon: new InputBinding([Keys.D2], []),
  frost: new InputBinding([Keys.D3], []),
  nextKind: new InputBinding([Keys.Tab], [Buttons.RightShoulder]),
  previousKind: new InputBinding([], [Buttons.LeftShoulder]),
  sell: new InputBinding([Keys.X, Keys.Delete], [Buttons.X]),
  startWave: new InputBinding([Keys.N], [Buttons.Y]),
  fastForward: new InputBinding([Keys.LeftShift, Keys.RightShift], [Buttons.B]),
  turnLeft: new InputBinding([Keys.Q], []),
  turnRight: new InputBinding([Keys.E], []),
  zoomIn: new InputBinding([Keys.R], [Buttons.RightTrigger]),
  zoomOut: new InputBinding([Keys.F], [Buttons.LeftTrigger]),
}

/** Orbits and zooms `camera` from the keyboard, the gamepad, right-button drags and the mouse wheel. */
export class CameraController {
  #previousMouseState = Mouse.getState()

  constructor(readonly camera: OrbitCamera) {}

  update(elapsedSeconds: number): void {
    const stick = GamePad.getState(PlayerIndex.One).thumbSticks.right
    const yawInput = stick.x + Number(actions.turnRight.isDown) - Number(actions.turnLeft.isDown)
    this.camera.orbit(1.8 * yawInput * elapsedSeconds, 1.2 * stick.y * elapsedSeconds)
    this.camera.zoomIn(10 * (Number(actions.zoomIn.isDown) - Number(actions.zoomOut.isDown)) * elapsedSeconds)

    const [mouse, previousMouseState] = [Mouse.getState(), this.#previousMouseState]
    if (mouse.rightButton === ButtonState.Pressed && previousMouseState.rightButton === ButtonState.Pressed) {
      this.camera.orbit(0.007 * (previousMouseState.x - mouse.x), 0.005 * (mouse.y - previousMouseState.y))
    }
    this.camera.zoomIn((mouse.scrollWheelValue - previousMouseState.scrollWheelValue) / 120)
    this.#previousMouseState = mouse
  }
}

const DIRECTION_BINDINGS = [
  [controls.left, new Point(-1, 0)],
  [controls.right, new Point(1, 0)],
  [controls.up, new Point(0, -1)],
  [controls.down, new Point(0, 1)],
] as const

/** The tile selection, controlled by the most recently used of mouse, keyboard and gamepad. */
export class TileCursor {
  /** `null` while the mouse cursor is outside the island or over a HUD button. */
  tile: Point | null = new Point(6, 4)
  #lastTile = new Point(6, 4)
  #previousMousePosition = Mouse.getState().position
  #isMouseControlled = false
  #secondsUntilRepeat = 0

  constructor(readonly camera: OrbitCamera) {}

  update(elapsedSeconds: number, towers: readonly Tower[]): void {
    const mousePosition = Mouse.getState().position
    if (!mousePosition.equals(this.#previousMousePosition) || Mouse.wasPressed('left')) this.#isMouseControlled = true
    this.#previousMousePosition = mousePosition
    if (this.#isMouseControlled) this.#selectTileAtPixel(mousePosition, towers)

    this.#secondsUntilRepeat -= elapsedSeconds
    const shouldRepeat = this.#secondsUntilRepeat <= 0
    for (const [binding, direction] of DIRECTION_BINDINGS) {
      if (!binding.wasPressed && !(shouldRepeat && binding.isDown)) continue
      this.#secondsUntilRepeat = binding.wasPressed ? 0.28 : 0.09
      this.#moveSelection(this.camera.toMapDirection(direction))
    }
    if (this.tile) this.#lastTile = this.tile
  }

  #selectTileAtPixel(pixel: Point, towers: readonly Tower[]): void {
    const isOnHud = Object.values(BUTTONS).some((button) => button.contains(pixel))
    const tile = isOnHud ? null : pickTile(this.camera.getPickRay(pixel), towers)
    this.tile = tile && isLand(tile) ? tile : null
  }

  #moveSelection(direction: Point): void {
    const currentTile = this.tile ?? this.#lastTile
    const nextTile = currentTile.add(direction)
    this.tile = isLand(nextTile) ? nextTile : currentTile
    this.#isMouseControlled = false
  }
}

const GROUND_PLANE = new Plane(Vector3.Up, 0)
const TOWER_BOUNDS_MIN = new Vector3(-0.3, 0, -0.3)
const TOWER_BOUNDS_MAX = new Vector3(0.3, 0.9, 0.3)

/** Returns the tile of the nearest tower that `ray` hits, or else the tile where `ray` intersects the ground plane. */
function pickTile(ray: Ray, towers: readonly Tower[]): Point | null {
  let nearestDistance = ray.intersects(GROUND_PLANE)
  let tile =
    nearestDistance === null ? null : getTileAtPosition(ray.position.add(ray.direction.multiply(nearestDistance)))
  for (const tower of towers) {
    const distance = ray.intersects(
      new BoundingBox(tower.position.add(TOWER_BOUNDS_MIN), tower.position.add(TOWER_BOUNDS_MAX)),
    )
    if (distance !== null && (nearestDistance === null || distance < nearestDistance))
      [nearestDistance, tile] = [distance, tower.tile]
  }
  return tile
}
