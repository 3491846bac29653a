// Bright-pass filter: attenuates pixels below the bloom threshold and preserves hue.
uniform sampler2D Texture;
varying vec2 vTexCoord;

void main() {
  vec3 color = texture2D(Texture, vTexCoord).rgb;
  float brightness = max(color.r, max(color.g, color.b));
  gl_FragColor = vec4(color * smoothstep(0.15, 0.6, brightness), 1.0);
}
