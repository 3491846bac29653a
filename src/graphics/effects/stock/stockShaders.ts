// The GLSL of all five stock effects. Each `#ifdef` names a `Feature`. StockEffectDefinition declares the uniforms.

/** Varyings and lighting, for both stages. */
export const SHARED_SOURCE = `
varying vec4 vDiffuse;
#ifdef Textured
varying vec2 vTexCoord;
#endif
#ifdef DualTexture
varying vec2 vTexCoord2;
#endif
#ifdef Fog
varying float vFog;
#endif
#ifdef PerPixel
varying vec3 vPosition;
varying vec3 vNormal;
#elif defined(Specular)
varying vec3 vSpecular;
#endif
#ifdef Reflective
varying vec4 vReflection;
#endif

#ifdef Lit
void accumulateLight(vec3 direction, vec3 lightDiffuse, vec3 lightSpecular, vec3 toEye, vec3 normal,
    inout vec3 diffuse, inout vec3 specular) {
  float nDotL = dot(-direction, normal);
  diffuse += max(nDotL, 0.0) * lightDiffuse;
  #ifdef Specular
  float nDotH = dot(normalize(toEye - direction), normal);
  if (nDotL >= 0.0 && nDotH > 0.0) specular += pow(nDotH, SpecularPower) * lightSpecular;
  #endif
}

void computeLighting(vec3 toEye, vec3 normal, out vec3 diffuse, out vec3 specular) {
  diffuse = vec3(0.0);
  specular = vec3(0.0);
  accumulateLight(DirLight0Direction, DirLight0DiffuseColor, DirLight0SpecularColor, toEye, normal, diffuse, specular);
  #ifdef ThreeLights
  accumulateLight(DirLight1Direction, DirLight1DiffuseColor, DirLight1SpecularColor, toEye, normal, diffuse, specular);
  accumulateLight(DirLight2Direction, DirLight2DiffuseColor, DirLight2SpecularColor, toEye, normal, diffuse, specular);
  #endif
  diffuse = diffuse * DiffuseColor.rgb + EmissiveColor;
  #ifdef Specular
  specular *= SpecularColor;
  #endif
}
#endif
`

export const VERTEX_SOURCE = `
#ifdef Skinned
// Each bone is a row-major 4x3 matrix, packed into three consecutive elements of Bones.
void accumulateBone(float boneIndex, float weight, inout mat4 skinMatrix) {
  int offset = 3 * int(boneIndex + 0.5);
  skinMatrix[0] += Bones[offset] * weight;
  skinMatrix[1] += Bones[offset + 1] * weight;
  skinMatrix[2] += Bones[offset + 2] * weight;
}
#endif

void main() {
  vec4 position = aPosition;
  vec4 color = DiffuseColor;
  #ifdef Lit
  vec3 normal = aNormal.xyz;
  #endif

  #ifdef Skinned
  mat4 skinMatrix = mat4(0.0);
  accumulateBone(aBlendIndices.x, aBlendWeight.x, skinMatrix);
  #ifdef TwoBones
  accumulateBone(aBlendIndices.y, aBlendWeight.y, skinMatrix);
  #endif
  #ifdef FourBones
  accumulateBone(aBlendIndices.z, aBlendWeight.z, skinMatrix);
  accumulateBone(aBlendIndices.w, aBlendWeight.w, skinMatrix);
  #endif
  mat3 skinRotation = mat3(skinMatrix[0], skinMatrix[1], skinMatrix[2].x);
  position.xyz = skinRotation * position.xyz + skinMatrix[2].yzw * position.w;
  normal = skinRotation * normal;
  #endif

  #ifdef Lit
  vec3 worldPosition = (World * position).xyz;
  normal = normalize(WorldInverseTranspose * normal);
  #ifdef PerPixel
  vPosition = worldPosition;
  vNormal = normal;
  color.rgb = vec3(1.0);
  #else
  vec3 toEye = normalize(EyePosition - worldPosition);
  vec3 diffuse, specular;
  computeLighting(toEye, normal, diffuse, specular);
  color.rgb = diffuse;
  #ifdef Specular
  vSpecular = clamp(specular, 0.0, 1.0);
  #endif
  #endif
  #endif

  #ifdef Reflective
  float fresnel = FresnelFactor == 0.0 ? 1.0 : pow(max(1.0 - abs(dot(toEye, normal)), 0.0), FresnelFactor);
  vReflection = vec4(reflect(-toEye, normal), clamp(fresnel * EnvironmentMapAmount, 0.0, 1.0));
  #endif
  #ifdef VertexColor
  color *= aColor;
  #endif
  #ifdef Textured
  vTexCoord = aTexCoord.xy;
  #endif
  #ifdef DualTexture
  vTexCoord2 = aTexCoord1.xy;
  #endif
  #ifdef Fog
  vFog = clamp(dot(position, FogVector), 0.0, 1.0);
  #endif
  // Direct3D 9 clamps a vertex shader's colour outputs.
  vDiffuse = clamp(color, 0.0, 1.0);
  gl_Position = WorldViewProj * position;
}
`

export const FRAGMENT_SOURCE = `
void main() {
  vec4 color = vDiffuse;
  #ifdef Textured
  color *= texture2D(Texture, vTexCoord);
  #endif
  #ifdef DualTexture
  color *= texture2D(Texture2, vTexCoord2) * vec4(2.0, 2.0, 2.0, 1.0);
  #endif

  #ifdef AlphaTested
  // AlphaTest.x is the reference alpha (0 to 255). Y, Z and W are 1 if a lesser, equal or greater alpha passes.
  float alphaDelta = color.a * 255.0 - AlphaTest.x;
  if ((alphaDelta < -0.5 ? AlphaTest.y : alphaDelta < 0.5 ? AlphaTest.z : AlphaTest.w) == 0.0) discard;
  #endif

  #ifdef PerPixel
  vec3 diffuse, specular;
  computeLighting(normalize(EyePosition - vPosition), normalize(vNormal), diffuse, specular);
  color.rgb = color.rgb * diffuse + specular * color.a;
  #elif defined(Specular)
  color.rgb += vSpecular * color.a;
  #endif

  #ifdef Reflective
  vec4 environmentColor = textureCube(EnvironmentMap, vReflection.xyz) * color.a;
  color.rgb = mix(color.rgb, environmentColor.rgb, vReflection.w) + EnvironmentMapSpecular * environmentColor.a;
  #endif
  #ifdef Fog
  color.rgb = mix(color.rgb, FogColor * color.a, vFog);
  #endif
  gl_FragColor = color;
}
`
