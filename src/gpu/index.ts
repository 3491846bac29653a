export * from './enums.ts'
export type * from './IGraphicsRenderer.ts'
