import { checkEnum, checkInstance } from '../../core/checks.ts'
import { CubeMapFace } from '../../gpu/enums.ts'
import { RenderTarget2D } from './RenderTarget2D.ts'
import { RenderTargetCube } from './RenderTargetCube.ts'

/** An immutable reference to a 2D render target or one face of a cube render target, for `setRenderTargets`. */
export class RenderTargetBinding {
  /** The render target. */
  readonly renderTarget: RenderTarget2D | RenderTargetCube
  /** The face of a cube render target. `PositiveX` for a 2D render target. */
  readonly cubeMapFace: CubeMapFace = CubeMapFace.PositiveX

  /** Creates a binding for a 2D render target. */
  constructor(renderTarget: RenderTarget2D)
  /** Creates a binding for one face of a cube render target. */
  constructor(renderTarget: RenderTargetCube, cubeMapFace: CubeMapFace)
  constructor(renderTarget: RenderTarget2D | RenderTargetCube, face?: CubeMapFace) {
    if (renderTarget instanceof RenderTargetCube) {
      this.renderTarget = renderTarget
      this.cubeMapFace = checkEnum('RenderTargetBinding: cubeMapFace', face as CubeMapFace, CubeMapFace, 'CubeMapFace')
    } else {
      this.renderTarget = checkInstance('RenderTargetBinding: renderTarget', renderTarget, RenderTarget2D)
    }
  }

  /** Whether `other` binds the same target and face. */
  equals(other: RenderTargetBinding): boolean {
    return other.renderTarget === this.renderTarget && other.cubeMapFace === this.cubeMapFace
  }
}

export function isRenderTarget(value: unknown): value is RenderTarget2D | RenderTargetCube {
  return value instanceof RenderTarget2D || value instanceof RenderTargetCube
}
