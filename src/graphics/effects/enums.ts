/** The shape of an effect parameter. */
export enum EffectParameterClass {
  /** One number or boolean. */
  Scalar = 0,
  /** One row of two to four components. */
  Vector = 1,
  /** Rows and columns of components. */
  Matrix = 2,
  /** A texture or a string. */
  Object = 3,
  /** Named members. */
  Struct = 4,
}

/** The data type of an effect parameter. */
export enum EffectParameterType {
  /** The type of a struct, whose members have their own types. */
  Void = 0,
  /** Booleans. */
  Bool = 1,
  /** 32-bit integers. */
  Int32 = 2,
  /** 32-bit floats. */
  Single = 3,
  /** A string. */
  String = 4,
  /** A texture of any kind. */
  Texture = 5,
  /** A 1D texture, represented by a `Texture2D`. */
  Texture1D = 6,
  /** A `Texture2D`. */
  Texture2D = 7,
  /** A `Texture3D`. */
  Texture3D = 8,
  /** A `TextureCube`. */
  TextureCube = 9,
}
