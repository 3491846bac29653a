export { Color } from './Color.ts'
