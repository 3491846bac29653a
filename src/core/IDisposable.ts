/** An object that owns resources until `dispose()` is called or its `using` scope ends. */
export interface IDisposable extends Disposable {
  /** Releases the resources. Idempotent. */
  dispose(): void
}
