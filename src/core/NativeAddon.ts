/** A native package's compiled addon, loaded without the package's own JavaScript. */
export interface NativeAddon {
  readonly exports: unknown
  /** The path of the `.node` file, which FFI opens to resolve the symbols of the addon's linked libraries. */
  readonly path: string
}
