// The tower, projectile and creep models. All face +Z; towers and creeps have the ground at Y = 0.
import { createForwardTransform, MeshBuilder } from './MeshBuilder.ts'
import { BLUE, GOLD, ICE, IRON, NEAR_BLACK, RED, SLATE, STONE, VIOLET, WHITE, WOOD } from './palette.ts'

const SIDES = [-1, 1]

/** Every tower has a rotating `turret` bone, with a child `weapon` bone for the recoil animation. */
function createTower(trimColor: number, weapon: MeshBuilder): MeshBuilder {
  return new MeshBuilder('base')
    .addCylinder(SLATE, 8, 0.42, 0.37, 0.1)
    .addLathe(STONE, 8, [
      [0.32, 0.1],
      [0.26, 0.42],
      [0.35, 0.5],
    ])
    .addCylinder(trimColor, 8, 0.37, 0.37, 0.09, [0, 0.5, 0])
    .addChildren(new MeshBuilder('turret', [0, 0.59, 0]).addCylinder(WOOD, 6, 0.22, 0.14, 0.12).addChildren(weapon))
}

export const ballista = createTower(
  RED,
  new MeshBuilder('weapon', [0, 0.17, 0])
    .addBox(WOOD, [0.12, 0.1, 0.66], [0, 0, 0.04])
    .addBox(RED, [0.42, 0.07, 0.08], [0.19, 0.02, 0.2], 0.45)
    .addBox(RED, [0.42, 0.07, 0.08], [-0.19, 0.02, 0.2], -0.45)
    .addBox(WHITE, [0.74, 0.02, 0.02], [0, 0.04, 0.08])
    .addCylinder(WHITE, 4, 0.06, 0, 0.2, createForwardTransform(0, 0.07, 0.32)),
)

export const cannon = createTower(
  GOLD,
  new MeshBuilder('weapon', [0, 0.24, 0])
    .addLathe(
      IRON,
      8,
      [
        [0.08, -0.3],
        [0.19, -0.18],
        [0.18, 0.05],
        [0.13, 0.4],
      ],
      createForwardTransform(0, 0, 0),
    )
    .addCylinder(GOLD, 8, 0.16, 0.17, 0.08, createForwardTransform(0, 0, 0.36))
    .addCylinder(NEAR_BLACK, 8, 0.11, 0.11, 0.09, createForwardTransform(0, 0, 0.36))
    .addBox(WOOD, [0.46, 0.2, 0.16], [0, -0.08, -0.04]),
)

export const frost = createTower(
  BLUE,
  new MeshBuilder('weapon', [0, 0.42, 0])
    .addBipyramid(ICE, 0.19, 0.66)
    .addBipyramid(WHITE, 0.07, 0.26, [0.27, -0.1, 0])
    .addBipyramid(WHITE, 0.07, 0.26, [-0.27, -0.1, 0]),
)

export const bolt = new MeshBuilder('bolt')
  .addCylinder(WOOD, 4, 0.03, 0.03, 0.3, createForwardTransform(0, 0, -0.2))
  .addCylinder(WHITE, 4, 0.07, 0, 0.16, createForwardTransform(0, 0, 0.1))
export const cannonball = new MeshBuilder('cannonball').addEllipsoid(IRON, [0.12, 0.12, 0.12], [0, 0, 0])
export const shard = new MeshBuilder('shard').addBipyramid(WHITE, 0.1, 0.22)

function addEyes(mesh: MeshBuilder, offsetX: number, y: number, z: number): MeshBuilder {
  for (const side of SIDES) {
    mesh
      .addBox(WHITE, [0.1, 0.12, 0.06], [side * offsetX, y, z])
      .addBox(NEAR_BLACK, [0.05, 0.07, 0.04], [side * offsetX, y, z + 0.025])
  }
  return mesh
}

function createSlime(color: number): MeshBuilder {
  return addEyes(new MeshBuilder('body').addEllipsoid(color, [0.28, 0.23, 0.28], [0, 0.2, 0], 8), 0.09, 0.27, 0.23)
}

export const slime = createSlime(VIOLET)

export const king = createSlime(0xf0508c).addCylinder(GOLD, 6, 0.12, 0.15, 0.08, [0, 0.41, 0])
for (let spikeIndex = 0; spikeIndex < 6; spikeIndex++) {
  const angle = (spikeIndex * Math.PI) / 3
  king.addCylinder(GOLD, 4, 0.045, 0, 0.11, [0.11 * Math.sin(angle), 0.49, 0.11 * Math.cos(angle)])
}

/** Creates the `left` and `right` bones that animate the wings of a wasp and the legs of a golem. */
function createLimbs(x: number, y: number, buildLimb: (limb: MeshBuilder, side: number) => MeshBuilder): MeshBuilder[] {
  return SIDES.map((side) => buildLimb(new MeshBuilder(side > 0 ? 'left' : 'right', [side * x, y, 0]), side))
}

export const wasp = addEyes(new MeshBuilder('body'), 0.06, 0.53, 0.19)
  .addLathe(
    GOLD,
    6,
    [
      [0, -0.32],
      [0.14, -0.14],
      [0.15, 0.08],
      [0.08, 0.2],
    ],
    createForwardTransform(0, 0.5, 0),
  )
  .addCylinder(NEAR_BLACK, 6, 0.155, 0.16, 0.1, createForwardTransform(0, 0.5, -0.1))
  .addChildren(
    ...createLimbs(0.07, 0.62, (wing, side) =>
      wing.addBox(WHITE, [0.28, 0.015, 0.15], [side * 0.14, 0, -0.03], side * 0.3),
    ),
  )

export const golem = new MeshBuilder('body')
  .addEllipsoid(0x6c6f8e, [0.3, 0.28, 0.24], [0, 0.5, 0])
  .addBox(SLATE, [0.26, 0.2, 0.24], [0, 0.82, 0.08])
  .addBox(0xff7b3a, [0.18, 0.05, 0.04], [0, 0.83, 0.2])
  .addBipyramid(VIOLET, 0.08, 0.4, [0.2, 0.78, -0.06])
  .addBipyramid(VIOLET, 0.08, 0.4, [-0.2, 0.78, -0.06])
  .addBox(SLATE, [0.15, 0.42, 0.18], [0.35, 0.45, 0.04])
  .addBox(SLATE, [0.15, 0.42, 0.18], [-0.35, 0.45, 0.04])
  .addChildren(...createLimbs(0.13, 0.32, (leg) => leg.addBox(IRON, [0.17, 0.32, 0.2], [0, -0.16, 0])))
