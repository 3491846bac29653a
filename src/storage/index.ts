export { StorageContainer } from './StorageContainer.ts'
export { StorageDevice } from './StorageDevice.ts'
export { StorageException } from './StorageException.ts'
