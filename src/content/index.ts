export { ContentManager } from './ContentManager.ts'
