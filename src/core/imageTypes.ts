/** A width and a height. */
export interface Size {
  readonly width: number
  readonly height: number
}

/** A rectangle whose origin is at the top left. */
export interface Area extends Size {
  readonly x: number
  readonly y: number
}

/** An image in memory. */
export interface Bitmap extends Size {
  /** Rows of RGBA bytes, the top row first. Alpha is straight unless the producer documents otherwise. */
  readonly pixels: Uint8Array
}

export function isSameSize(a: Size, b: Size): boolean {
  return a.width === b.width && a.height === b.height
}

/** Maps `area` of an image of `sourceSize` to the nearest whole pixels in an image of `destinationSize`. */
export function scaleArea(area: Area, sourceSize: Size, destinationSize: Size): Area {
  if (isSameSize(sourceSize, destinationSize)) return area
  const scaleX = (value: number) => Math.round((value * destinationSize.width) / sourceSize.width)
  const scaleY = (value: number) => Math.round((value * destinationSize.height) / sourceSize.height)
  return { x: scaleX(area.x), y: scaleY(area.y), width: scaleX(area.width), height: scaleY(area.height) }
}
