// Validates the arguments of a draw and copies them into the queue's sprite. If V8 inlines all of this into a game's
// loop, escape analysis removes the allocation of a temporary vector argument. Each function therefore has a short fast
// path that compares constructors, because `instanceof` forces the allocation. Subclasses and errors take the slow
// path.
import { checkInstance, checkNotNull } from '../../core/checks.ts'
import { ArgumentException } from '../../core/errors.ts'
import { formatValue } from '../../core/formatValue.ts'
import { Color } from '../../math/Color.ts'
import { Rectangle } from '../../math/Rectangle.ts'
import { Vector2 } from '../../math/Vector2.ts'
import type { Sprite } from './Sprite.ts'
import type { SpriteQueue } from './SpriteQueue.ts'

export function throwInvalidArgument(methodName: string, name: string, type: string, value: unknown): never {
  throw new ArgumentException(
    `${methodName}: ${name} must be ${type}, not ${formatValue(checkNotNull(`${methodName}: ${name}`, value))}`,
  )
}

export function checkNumberArgument(methodName: string, name: string, value: unknown): number {
  return typeof value === 'number' ? value : throwInvalidArgument(methodName, name, 'a number', value)
}

export function checkVectorArgument(methodName: string, name: string, value: unknown): Vector2 {
  return value instanceof Vector2 ? value : throwInvalidArgument(methodName, name, 'a Vector2', value)
}

export function checkRectangleArgument(methodName: string, name: string, value: unknown): Rectangle {
  return value instanceof Rectangle ? value : throwInvalidArgument(methodName, name, 'a Rectangle', value)
}

export function readColor(methodName: string, sprite: Sprite, color: unknown): void {
  if (color?.constructor !== Color) checkInstance(`${methodName}: color`, color, Color)
  sprite.color = (color as Color).packedValue | 0
}

export function readSource(methodName: string, queue: SpriteQueue, source: unknown): void {
  const { sprite } = queue
  if (source === null || source === undefined) {
    sprite.sourceX = sprite.sourceY = 0
    sprite.sourceWidth = queue.textureWidth
    sprite.sourceHeight = queue.textureHeight
  } else readSourceRectangle(methodName, sprite, source as Rectangle)
}

function readSourceRectangle(methodName: string, sprite: Sprite, source: Rectangle): void {
  if (source.constructor !== Rectangle) checkRectangleArgument(methodName, 'sourceRectangle', source)
  sprite.sourceX = source.x
  sprite.sourceY = source.y
  sprite.sourceWidth = source.width
  sprite.sourceHeight = source.height
}

/** Must be called after `readSource`. Returns true for a position, and false for a destination rectangle. */
export function readPositionOrDestination(
  methodName: string,
  sprite: Sprite,
  positionOrDestination: Vector2 | Rectangle,
): boolean {
  const isPosition =
    positionOrDestination?.constructor === Vector2 || !readDestination(methodName, sprite, positionOrDestination)
  sprite.x = positionOrDestination.x
  sprite.y = positionOrDestination.y
  if (isPosition) {
    sprite.width = sprite.sourceWidth
    sprite.height = sprite.sourceHeight
  }
  return isPosition
}

/** Reads the size of a destination rectangle. Returns false if the argument is a subclass of `Vector2`. */
function readDestination(methodName: string, sprite: Sprite, positionOrDestination: unknown): boolean {
  if (positionOrDestination?.constructor !== Rectangle && !(positionOrDestination instanceof Rectangle)) {
    return positionOrDestination instanceof Vector2
      ? false
      : throwInvalidArgument(methodName, 'position', 'a Vector2 or a Rectangle', positionOrDestination)
  }
  sprite.width = (positionOrDestination as Rectangle).width
  sprite.height = (positionOrDestination as Rectangle).height
  return true
}

/** Copies the arguments of the long overloads into `sprite`. `SpriteQueue.add` applies them. */
export function readTransform(
  methodName: string,
  sprite: Sprite,
  rotation: number,
  origin: Vector2,
  scale: unknown,
  effects: unknown,
  depth: number,
): void {
  const flags = (effects as number) & 3
  if (
    typeof rotation !== 'number' ||
    typeof depth !== 'number' ||
    flags !== effects ||
    origin?.constructor !== Vector2
  ) {
    checkTransform(methodName, rotation, origin, effects, depth)
  }
  sprite.rotation = rotation
  sprite.originX = origin.x
  sprite.originY = origin.y
  sprite.effects = flags
  sprite.depth = depth
  if (typeof scale === 'number') sprite.scaleX = sprite.scaleY = scale
  else readScale(methodName, sprite, scale as Vector2)
}

function readScale(methodName: string, sprite: Sprite, scale: Vector2): void {
  if (scale?.constructor !== Vector2) checkVectorArgument(methodName, 'scale, if not a number,', scale)
  sprite.scaleX = scale.x
  sprite.scaleY = scale.y
}

function checkTransform(
  methodName: string,
  rotation: unknown,
  origin: unknown,
  effects: unknown,
  depth: unknown,
): void {
  checkNumberArgument(methodName, 'rotation', rotation)
  checkVectorArgument(methodName, 'origin', origin)
  checkNumberArgument(methodName, 'layerDepth', depth)
  if (((effects as number) & 3) !== effects) throwInvalidArgument(methodName, 'effects', 'SpriteEffects flags', effects)
}
