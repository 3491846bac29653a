import { MathHelper, type Vector3 } from 'cna-run'

/** Returns the rotation about Y that points a model at `from` towards `to`. glTF models face +Z. */
export function getYaw(from: Vector3, to: Vector3): number {
  return Math.atan2(to.x - from.x, to.z - from.z)
}

/** Returns `yaw` rotated towards `targetYaw` along the shorter arc, by at most `maxDelta` radians. */
export function rotateTowards(yaw: number, targetYaw: number, maxDelta: number): number {
  const difference = MathHelper.wrapAngle(targetYaw - yaw)
  return Math.abs(difference) <= maxDelta ? targetYaw : yaw + Math.sign(difference) * maxDelta
}
