// The island and background models, generated from the map in rules/island.ts.
import { Point, Random, Vector3 } from 'cna-run'
import { DIRECTIONS, getTerrain, getTileCenter, isLand, ROAD, TILES } from '../rules/island.ts'
import { MeshBuilder } from './MeshBuilder.ts'
import { BLUE, GOLD, ICE, IRON, NEAR_BLACK, RED, SLATE, STONE, VIOLET, WHITE, WOOD } from './palette.ts'

const GRASS_COLORS = [0x7fc456, 0x75ba50]
const SAND_COLORS = [0xecd29a, 0xe7ca90]
const WATER_COLORS = [0x55c3ea, 0x4fbce6]
const LEAF_COLORS = [0x2f9160, 0x3fa55c, 0x27805c, 0xf0a040]
/** The cliff layers from top to bottom: colour, depth of the lower edge, and horizontal scale of the lower edge. */
const CLIFF_LAYERS = [
  [0x5a9f45, 0.16, 1],
  [0xc48a58, 0.85, 1],
  [0xab7858, 1.8, 0.92],
  [0x9c90a4, 3, 0.72],
  [0x857e9e, 4.3, 0.38],
  [0x747094, 5.2, 0],
]

const random = new Random(7)
const getRandomInRange = (min: number, max: number) => min + random.nextDouble() * (max - min)

/** The flat top surface, which receives shadows. */
export const ground = new MeshBuilder('ground')
export const cliffs = new MeshBuilder('cliffs')
/** Static shadow-casting objects, with rotating `crystal` and `vortex` bones. */
export const props = new MeshBuilder('props')

/**
 * Returns the vertex below `corner` at `layerIndex`. Adjacent tiles share corners, so the noise depends only on position.
 */
function getCliffVertex(corner: Vector3, layerIndex: number): Vector3 {
  if (layerIndex < 0) return corner
  const [, depth, scale] = CLIFF_LAYERS[layerIndex]
  const getNoise = (phase: number) =>
    Math.min(layerIndex, 2) * scale * 0.12 * Math.sin(corner.x * 12.9 + corner.z * 78.2 + phase * layerIndex)
  return new Vector3(corner.x * scale + getNoise(1), getNoise(2) * 1.4 - depth, corner.z * scale + getNoise(3))
}

function addCoast(center: Vector3, direction: Point, isWater: boolean): void {
  const left = center.add(new Vector3(direction.x - direction.y, 0, direction.y + direction.x).divide(2))
  const right = center.add(new Vector3(direction.x + direction.y, 0, direction.y - direction.x).divide(2))
  for (const [layerIndex, [color]] of CLIFF_LAYERS.entries()) {
    cliffs.addFace(color, [
      getCliffVertex(left, layerIndex),
      getCliffVertex(right, layerIndex),
      getCliffVertex(right, layerIndex - 1),
      getCliffVertex(left, layerIndex - 1),
    ])
  }
  if (!isWater || direction.y !== 1 || center.z < 4) return
  for (let streamIndex = 0; streamIndex < 5; streamIndex++) {
    const length = getRandomInRange(2.2, 4)
    cliffs.addBox(
      streamIndex % 2 ? ICE : WATER_COLORS[0],
      [0.2, length, 0.3],
      [center.x - 0.4 + streamIndex * 0.2, -length / 2 - 0.01, center.z + 0.64],
    )
  }
}

function addTree(mesh: MeshBuilder, x: number, z: number, size: number): void {
  const leafColor = LEAF_COLORS[random.next(LEAF_COLORS.length)]
  mesh.addCylinder(WOOD, 4, 0.07 * size, 0.06 * size, 0.3 * size, [x, 0, z])
  if (leafColor === LEAF_COLORS[3])
    mesh.addEllipsoid(leafColor, [0.34 * size, 0.36 * size, 0.34 * size], [x, 0.58 * size, z])
  else
    for (const tierIndex of [0, 1])
      mesh.addCylinder(leafColor, 6, (0.36 - 0.1 * tierIndex) * size, 0, 0.58 * size, [
        x,
        (0.22 + 0.32 * tierIndex) * size,
        z,
      ])
}

for (const tile of TILES) {
  const [terrain, center] = [getTerrain(tile), getTileCenter(tile)]
  const { x, z } = center
  const colors = terrain === '~' ? WATER_COLORS : '#PK'.includes(terrain) ? SAND_COLORS : GRASS_COLORS
  const corners = [
    [-1, 1],
    [1, 1],
    [1, -1],
    [-1, -1],
  ].map(([dx, dz]) => new Vector3(x + dx / 2, 0, z + dz / 2))
  ground.addFace(colors[(tile.x + tile.y) % 2], corners)
  for (const direction of DIRECTIONS) if (!isLand(tile.add(direction))) addCoast(center, direction, terrain === '~')
  if (terrain === 't') {
    addTree(props, x - 0.15, z - 0.12, getRandomInRange(1, 1.4))
    addTree(props, x + 0.25, z + 0.25, getRandomInRange(0.6, 0.85))
  } else if (terrain === 'r') {
    props
      .addEllipsoid(SLATE, [0.34, 0.28, 0.3], [x - 0.08, 0.2, z], 5)
      .addEllipsoid(STONE, [0.17, 0.14, 0.17], [x + 0.27, 0.1, z + 0.25], 5)
  } else if (terrain === '.' && random.next(3) === 0) {
    props.addCylinder([WHITE, GOLD, RED][random.next(3)], 3, 0, 0.055, 0.09, [
      x + getRandomInRange(-0.4, 0.4),
      0,
      z + 0.4,
    ])
  }
}

const portalPosition = ROAD[0]
for (const side of [-1, 1]) {
  props
    .addCylinder(IRON, 5, 0.2, 0.13, 1.25, [portalPosition.x, 0, side * 0.55 + portalPosition.z])
    .addBipyramid(VIOLET, 0.1, 0.36, [portalPosition.x, 1.62, side * 0.55 + portalPosition.z])
}
props.addBox(IRON, [0.3, 0.2, 1.5], [portalPosition.x, 1.3, portalPosition.z])
props.addChildren(
  new MeshBuilder('vortex', [portalPosition.x, 0.62, portalPosition.z])
    .addEllipsoid(VIOLET, [0.1, 0.52, 0.5], [0, 0, 0])
    .addBox(0xf3ccff, [0.22, 0.3, 0.3], [0, 0, 0]),
)

const keepPosition = ROAD[ROAD.length - 1]
props
  .addBox(STONE, [0.8, 0.8, 0.8], [keepPosition.x, 0.4, keepPosition.z])
  .addBox(NEAR_BLACK, [0.04, 0.5, 0.36], [keepPosition.x - 0.4, 0.25, keepPosition.z])
props.addLathe(
  STONE,
  6,
  [
    [0.26, 0.8],
    [0.24, 1.4],
    [0.34, 1.5],
    [0.34, 1.6],
  ],
  [keepPosition.x, 0, keepPosition.z],
)
for (const { x, y } of [new Point(-1, -1), new Point(-1, 1), new Point(1, -1), new Point(1, 1)]) {
  props.addCylinder(STONE, 6, 0.18, 0.16, 0.95, [keepPosition.x + x * 0.36, 0, keepPosition.z + y * 0.4])
  props.addCylinder(BLUE, 6, 0.23, 0, 0.42, [keepPosition.x + x * 0.36, 0.95, keepPosition.z + y * 0.4])
}
props.addChildren(new MeshBuilder('crystal', [keepPosition.x, 2.05, keepPosition.z]).addBipyramid(0xff6f91, 0.22, 0.7))

/** A ring of clouds and distant islets, rotated as one model. */
export const horizon = new MeshBuilder('horizon')
for (let index = 0; index < 22; index++) {
  const [angle, radius, y, size] = [
    index * 2.4,
    getRandomInRange(11, 30),
    getRandomInRange(-12, -5),
    getRandomInRange(0.9, 1.7),
  ]
  const [x, z] = [radius * Math.sin(angle), radius * Math.cos(angle)]
  for (const cloudOffset of [-1, 0, 1]) {
    const width = size * (1.4 - 0.45 * Math.abs(cloudOffset))
    horizon.addEllipsoid(
      WHITE,
      [width, width * 0.55, width * 0.9],
      [x + cloudOffset * size * 1.4, y + width * 0.3, z + cloudOffset * 0.3],
    )
  }
}
for (let index = 0; index < 7; index++) {
  const islet = new MeshBuilder(`islet-${index}`, [
    19 * Math.sin(index * 0.9),
    getRandomInRange(-5, -2.5),
    19 * Math.cos(index * 0.9),
  ])
  islet
    .addLathe(CLIFF_LAYERS[2][0], 6, [
      [0, -1.9],
      [0.75, -0.9],
      [1.1, -0.15],
    ])
    .addCylinder(GRASS_COLORS[0], 6, 1.15, 1.15, 0.15, [0, -0.15, 0])
  addTree(islet, 0.2, 0, 1.4)
  horizon.addChildren(islet)
}

/** Corner brackets that mark the selected tile. */
export const cursor = new MeshBuilder('cursor')
for (const direction of DIRECTIONS) {
  for (const cornerOffset of [-0.35, 0.35]) {
    cursor.addBox(
      WHITE,
      [direction.x ? 0.07 : 0.3, 0.05, direction.x ? 0.3 : 0.07],
      [direction.x * 0.465 + direction.y * cornerOffset, 0.03, direction.y * 0.465 + direction.x * cornerOffset],
    )
  }
}

/** A unit circle that marks a tower's range. */
export const ring = new MeshBuilder('ring')
const getRingVertex = (index: number, radius: number) =>
  new Vector3(Math.sin((index * Math.PI) / 24), 0.02, Math.cos((index * Math.PI) / 24)).multiply(radius)
for (let index = 0; index < 48; index++) {
  ring.addFace(WHITE, [
    getRingVertex(index, 1),
    getRingVertex(index + 0.7, 1),
    getRingVertex(index + 0.7, 0.975),
    getRingVertex(index, 0.975),
  ])
}
