// The functions of src/formats, bound to the codecs of the Node.js host.
import { loadNodeCodec } from '../../native-platform/node/nodeCodecs.ts'
import * as image from '../../src/formats/image/decodeImage.ts'

export { encodePng, loadNodeCodec as loadCodec } from '../../native-platform/node/nodeCodecs.ts'

export const decodeImage = (bytes) => image.decodeImage(bytes, loadNodeCodec)
export const encodeJpeg = (bitmap, quality = 90) => loadNodeCodec('jpegEncoder').encode(bitmap, quality)
