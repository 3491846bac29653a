import { test } from 'node:test'
import { testOnEachDriver } from '../support/glDrivers.ts'
import { assertSceneMatches } from '../support/referenceScenes.ts'
import { readCases, referenceDirectory } from '../support/referenceSteps.ts'

for (const scene of readCases(referenceDirectory, 'scenes.json')) {
  testOnEachDriver(`${scene.name} matches FNA on OpenGL`, () => assertSceneMatches(scene, 'opengl'))
  if (scene.name.startsWith('2d-')) {
    test(`${scene.name} matches FNA on the software renderer`, () => assertSceneMatches(scene, 'software'))
  }
}
