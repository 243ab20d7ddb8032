// The shaders of the page. The scene's are those of shoal-view/src/scene/shader.rs: change them together.

const HEAD = `#version 300 es
precision highp float;
uniform mat4 projection;
`;

export const SCENE = [
  `${HEAD}
  layout(location = 0) in vec4 own;
  layout(location = 1) in vec4 ownNormal;
  layout(location = 2) in vec4 ownColour;
  layout(location = 3) in vec4 swing;
  layout(location = 4) in vec4 slope;
  layout(location = 5) in vec4 x;
  layout(location = 6) in vec4 y;
  layout(location = 7) in vec4 z;
  layout(location = 8) in vec4 place;
  layout(location = 9) in vec4 tint;
  out vec3 position;
  centroid out vec4 normal;
  centroid out vec4 colour;
  flat out float finish;
  void main() {
    vec4 sway = vec4(x.w, y.w, z.w, 0.0);
    mat3 axes = mat3(x.xyz, y.xyz, z.xyz);
    position = place.xyz + axes * (own.xyz + vec3(0.0, 0.0, dot(swing, sway)));
    normal = vec4(normalize(axes * (ownNormal.xyz - vec3(ownNormal.z * dot(slope, sway), 0.0, 0.0))), ownNormal.w);
    colour = ownColour * tint;
    finish = place.w;
    gl_Position = projection * vec4(position, 1.0);
  }`,
  `${HEAD}
  uniform vec4 eye, above, below, sand;
  const vec3 SUN = vec3(-0.3, 0.87, 0.39);
  in vec3 position;
  centroid in vec4 normal;
  centroid in vec4 colour;
  flat in float finish;
  out vec4 result;
  float ripples(vec2 place) {
    vec2 warped = 44.0 * place + 1.5 * sin(19.0 * place.yx + 1.3 * sin(11.0 * place));
    float waves = sin(warped.x) + sin(warped.y) + sin(0.61 * (warped.x - warped.y));
    return 0.92 + 0.26 / (1.0 + 5.0 * waves * waves);
  }
  void main() {
    vec3 ray = position - eye.xyz;
    vec3 way = normalize(ray);
    float rise = clamp(1.25 * way.y + 0.85, 0.0, 1.0);
    vec3 water = mix(below.rgb, above.rgb, rise * rise);
    vec3 own = colour.rgb;
    if (finish == 3.0) {
      own = water;
    } else if (finish == 0.0) {
      vec3 facing = faceforward(normalize(normal.xyz), way, normal.xyz);
      float light = 0.52 + 0.1 * facing.y + 0.42 * max(dot(facing, SUN), 0.0) - 0.28 * dot(facing, way);
      own = own * light + normal.w * pow(max(dot(facing, normalize(SUN - way)), 1e-3), 24.0);
    } else if (finish == 1.0) {
      own *= ripples(position.xz + sand.xy);
    }
    float clearness = exp(-above.w * max(length(ray) - length(eye.xyz) + eye.w, 0.0));
    result = vec4(mix(water, own, clearness), 1.0) * colour.a;
  }`,
];

/** A part of a picture, on a square of side 1. */
export const BOARD = [
  `${HEAD}
  uniform vec4 part;
  out vec2 place;
  void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    place = part.xy + part.zw * corner;
    gl_Position = projection * vec4(corner.x - 0.5, 0.5 - corner.y, 0.0, 1.0);
  }`,
  `${HEAD}
  uniform sampler2D picture;
  in vec2 place;
  out vec4 result;
  void main() {
    result = texture(picture, place, -0.5);
    if (result.a == 0.0) discard;
  }`,
];

/**
 * Fails if the context is lost.
 * @param {WebGL2RenderingContext} gl
 * @param {string[]} sources
 */
export function compile(gl, sources) {
  const program = gl.createProgram();
  [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].forEach((kind, index) => {
    const shader = gl.createShader(kind);
    if (!shader) return;
    gl.shaderSource(shader, sources[index]);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  });
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program) ?? "");
  return { program, uniform: (/** @type {string} */ name) => gl.getUniformLocation(program, name) };
}
