// One pass of a separable Gaussian blur. Apply it horizontally, then vertically.
uniform sampler2D Texture;
uniform vec2 TexelStep; // one render target pixel along the blur axis, in texture coordinates
varying vec2 vTexCoord;

void main() {
  vec4 sum = vec4(0.0);
  for (float tap = -4.0; tap <= 4.0; tap++) {
    float weight = exp(-tap * tap / 8.0);
    sum += weight * vec4(texture2D(Texture, vTexCoord + TexelStep * tap).rgb, 1.0);
  }
  gl_FragColor = sum / sum.a;
}
