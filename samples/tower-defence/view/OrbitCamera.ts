import { type GraphicsDevice, MathHelper, Matrix, Point, Ray, Vector2, Vector3 } from 'cna-run'

const LOOK_AT_POSITION = new Vector3(0, -1.2, 0)
const DEFAULT_POSE = { yaw: -0.25, pitch: 0.68, distance: 16.5 }

/** A camera that orbits the island and interpolates smoothly towards a target pose. */
export class OrbitCamera {
  readonly view = new Matrix()
  readonly projection: Matrix
  readonly #device: GraphicsDevice
  readonly #pose = { ...DEFAULT_POSE }
  #targetPose = { ...DEFAULT_POSE }

  constructor(device: GraphicsDevice) {
    this.#device = device
    this.projection = Matrix.createPerspectiveFieldOfView(0.65, device.viewport.aspectRatio, 1, 80)
    this.update(0)
  }

  get distance(): number {
    return this.#pose.distance
  }

  /** Adds `yaw` and `pitch`, in radians, to the target pose. */
  orbit(yaw: number, pitch: number): void {
    this.#targetPose.yaw += yaw
    this.#targetPose.pitch = MathHelper.clamp(this.#targetPose.pitch + pitch, 0.35, 1.35)
  }

  zoomIn(distance: number): void {
    this.#targetPose.distance = MathHelper.clamp(this.#targetPose.distance - distance, 11, 24)
  }

  /** Sets the low, distant target pose of the title screen. */
  setTitlePose(yaw: number): void {
    this.#targetPose = { yaw, pitch: 0.36, distance: 21 }
  }

  resetPose(): void {
    this.#pose.yaw = MathHelper.wrapAngle(this.#pose.yaw)
    this.#targetPose = { ...DEFAULT_POSE }
  }

  update(elapsedSeconds: number): void {
    const pose = this.#pose
    for (const key of ['yaw', 'pitch', 'distance'] as const) {
      pose[key] = MathHelper.lerp(pose[key], this.#targetPose[key], 1 - Math.exp(-9 * elapsedSeconds))
    }
    const offset = Vector3.transform(
      new Vector3(0, 0, pose.distance),
      Matrix.createFromYawPitchRoll(pose.yaw, -pose.pitch, 0),
    )
    Matrix.createLookAt(LOOK_AT_POSITION.add(offset), LOOK_AT_POSITION, Vector3.Up, this.view)
  }

  /** Returns the world-space ray from the camera through the pixel (`x`, `y`). */
  getPickRay({ x, y }: Point): Ray {
    const [nearPoint, farPoint] = [0, 1].map((depth) =>
      this.#device.viewport.unproject(new Vector3(x, y, depth), this.projection, this.view, Matrix.Identity),
    )
    return new Ray(nearPoint, Vector3.normalize(farPoint.subtract(nearPoint)))
  }

  /** Returns the screen position of the point `offsetY` units above the world `position`. */
  projectToScreen(position: Vector3, offsetY = 0): Vector2 {
    const { x, y } = this.#device.viewport.project(
      position,
      this.projection,
      this.view,
      Matrix.createTranslation(0, offsetY, 0),
    )
    return new Vector2(x, y)
  }

  /** Converts a screen-space `direction` to the closest map direction for the current yaw. */
  toMapDirection(direction: Point): Point {
    const angle = Math.round(this.#pose.yaw / MathHelper.PiOver2) * MathHelper.PiOver2
    const [sin, cos] = [Math.round(Math.sin(angle)), Math.round(Math.cos(angle))]
    return new Point(direction.x * cos + direction.y * sin, direction.y * cos - direction.x * sin)
  }
}
