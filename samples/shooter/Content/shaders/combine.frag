// Blends three bloom textures, in order of increasing blur radius, with the scene in Texture.
uniform sampler2D Texture;
uniform sampler2D BloomTexture0;
uniform sampler2D BloomTexture1;
uniform sampler2D BloomTexture2;
uniform float ChromaticAberration; // 0 to 1: scales the offset of the red and blue channels
varying vec2 vTexCoord;

void main() {
  vec2 channelOffset = (vTexCoord - 0.5) * ChromaticAberration * 0.008;
  vec3 scene = vec3(
    texture2D(Texture, vTexCoord + channelOffset).r,
    texture2D(Texture, vTexCoord).g,
    texture2D(Texture, vTexCoord - channelOffset).b);
  vec3 bloom = 0.9 * texture2D(BloomTexture0, vTexCoord).rgb
    + 0.9 * texture2D(BloomTexture1, vTexCoord).rgb
    + 1.1 * texture2D(BloomTexture2, vTexCoord).rgb;
  // A screen blend: the result approaches 1.0 without clipping, which preserves detail in the highlights.
  gl_FragColor = vec4(1.0 - (1.0 - scene) * exp(-bloom), 1.0);
}
