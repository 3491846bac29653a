// Reruns the renderer suites on the system driver's OpenGL ES 3 path, by limiting Mesa's desktop OpenGL to 2.1.
import assert from 'node:assert/strict'
import { Color, OcclusionQuery, Texture3D } from 'cna-run'
import { skipReasons, testedDrivers, testOnDriver } from '../support/glDrivers.ts'

process.env.MESA_GL_VERSION_OVERRIDE = '2.1'
testedDrivers.splice(0, testedDrivers.length, 'system')
skipReasons.set('a wireframe is culled', 'OpenGL ES has no polygon mode, so a wireframe is drawn as lines')
skipReasons.set('3d-environment-map matches FNA on OpenGL', 'OpenGL ES 3 always filters across the faces of a cube')
const { GraphicsFixture } = await import('../graphics/GraphicsFixture.ts')
await import('./contract.test.ts')
await import('./openglShaders.test.ts')
await import('../graphics/referenceScenes.test.ts')

testOnDriver('system', 'OpenGL ES 3 has 3D textures, and the error for a query names desktop OpenGL', () => {
  using fixture = new GraphicsFixture('opengl')
  assert.match(fixture.device.adapter.description, /OpenGL ES 3/)
  new Texture3D(fixture.device, 1, 1, 1).setData([Color.Red])
  assert.throws(() => new OcclusionQuery(fixture.device), {
    name: 'NotSupportedException',
    message: /OpenGL ES 3.*desktop OpenGL 3\.3/,
  })
})
