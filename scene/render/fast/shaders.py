"""The GLSL programs, written for software rasterizers, where reading a texture costs far more than sums."""

from typing import Any, Final

import gpu
import numpy as np

from .. import studio
from .skinning import MOST_BONES


def _vec(values: Any) -> str:
    return f"vec{len(values)}({', '.join(f'{value:.5f}' for value in values)})"


def _unit(values: Any) -> str:
    return _vec(np.divide(values, np.linalg.norm(values)))


_SURFACE_VERTEX: Final = """
void main() {
  vec4 x = vec4(0.0), y = vec4(0.0), z = vec4(0.0);
  BLEND
  vec4 point = vec4(position, 1.0);
  gl_Position = projection * vec4(dot(x, point), dot(y, point), dot(z, point), 1.0);
  /* The cofactor matrix keeps normals right under uneven scale, but turns them round in a mirror. */
  vec3 a = cross(y.xyz, z.xyz), b = cross(z.xyz, x.xyz), c = cross(x.xyz, y.xyz);
  facing = normalize(vec3(dot(a, normal), dot(b, normal), dot(c, normal))) * sign(dot(x.xyz, a));
  tint = colour;
#if defined(PICTURE) || defined(HOLES)
  place = uv;
#endif
}
"""

_SURFACE_FRAGMENT: Final = f"""
void main() {{
  vec3 albedo = tint;
#ifdef PICTURE
  vec4 picture_texel = textureLod(picture, fract(place), 0.0);
  albedo *= picture_texel.rgb * picture_texel.rgb;
#endif
#ifdef HOLES
  vec4 holes_texel = textureLod(holes, fract(place), 0.0);
#endif
#ifdef MASK
  if (MASK < 0.4) discard;
#endif
  vec3 n = facing * inversesqrt(dot(facing, facing) + 1e-12) * (gl_FrontFacing ? 1.0 : -1.0);
  /* A broad lamp reaches a little way round the edge. */
  float key = max(dot(n, {_unit(studio.KEY.toward)}) + 0.25, 0.0) / 1.25;
  key *= min(0.3 + 1.6 * key, 1.0);
  float fill = max(dot(n, {_unit(studio.FILL.toward)}), 0.0);
  float rim = max(dot(n, {_unit(studio.RIM.toward)}), 0.0);
  vec3 light = {_vec(studio.AMBIENT)} * (0.82 + 0.25 * n.y) + key * {_vec(studio.KEY.colour)}
             + fill * {_vec(studio.FILL.colour)} + rim * {_vec(studio.RIM.colour)};
  float off = 1.0 - dot(n, {_unit(np.add(studio.KEY.toward, (0, 0, 1)))});
  float lobe = 1.0 / (1.0 + finish.x * off);
  /* Darker towards its outline, a finger stands out from a palm of the same colour. */
  float edge = 1.0 - abs(n.z);
  light *= 1.08 - 0.8 * edge * edge;
  /* Even a rough surface reflects some light, whatever its colour: all that shapes a black one. */
  float broad = 0.04 + 0.9 * key * key * key + 0.15 * fill + 0.5 * rim;
  float sheen = finish.y * lobe * lobe + finish.z * broad;
  /* Highlights roll off, so that a white glove keeps its shape. */
  vec3 lit = albedo * light + sheen, over = clamp(lit - 0.5, 0.0, 0.9);
  lit = min(lit, 1.4) - over * over / 1.8;
  /* sRGB to within half a level, without a power. */
  vec3 root = sqrt(lit);
  shade = vec4(max(root * (1.1437 - 0.1095 * root) - 0.0342, 0.0), 1.0);
}}
"""

_SCREEN_VERTEX: Final = """
void main() {
  gl_Position = vec4(corner, 0.0, 1.0);
}
"""

# Colours are kept as square roots, which eight bits hold without steps in the dark.
_SHRINK: Final = """
void main() {
  vec4 texel = texelFetch(picture, ivec2(gl_FragCoord.xy), int(level.x));
  shade = vec4(sqrt(max(texel.rgb, 0.0)), texel.a);
}
"""

# Each pair of opposite samples measures how far the surface folds towards the camera there. A slope
# cancels within the pair, so no normals are needed.
_CONTACT: Final = """
float distance_at(ivec2 pixel) {
  float depth = texelFetch(depths, clamp(pixel, ivec2(0), textureSize(depths, 0) - 1), 0).r;
  return (lens.x * depth + lens.y) / (lens.z * depth + lens.w);
}
void main() {
  ivec2 cell = ivec2(gl_FragCoord.xy), pixel = cell * 4 + 2;
  float here = distance_at(pixel);
  float pixel_size = reach.y * here + reach.z;
  float phase = float((cell.x & 1) * 2 + ((cell.x ^ cell.y) & 1)) * 0.25;
  vec2 way = vec2(cos(phase * 0.785), sin(phase * 0.785));
  float shut = 0.0;
  for (int i = 0; i < 4; i++) {
    way = vec2(-way.x - way.y, way.x - way.y) * 0.7071;
    float part = (float(i) + 1.0 - fract(phase * 3.0)) * 0.25;
    float radius = reach.x * part * (0.35 + 0.65 * part) + 2.0;
    ivec2 offset = ivec2(radius * way);
    vec2 rise = (here - vec2(distance_at(pixel + offset), distance_at(pixel - offset))) / pixel_size;
    vec2 sine = rise * inversesqrt(rise * rise + radius * radius);
    vec2 far = clamp(abs(rise) / (reach.x * 6.0) - 0.25, 0.0, 1.0);
    sine = mix(sine, -sine.yx * (1.0 - far.yx), far);
    shut += max(sine.x + sine.y - 0.08, 0.0);
  }
  shade = vec4(shut * 0.25);
}
"""

_BLUR: Final = """
void main() {
  vec2 texel = 1.0 / vec2(textureSize(contact, 0)), at = gl_FragCoord.xy * texel, by = 0.5 * texel;
  shade = 0.25 * (textureLod(contact, at + by, 0.0) + textureLod(contact, at - by, 0.0)
      + textureLod(contact, at + vec2(by.x, -by.y), 0.0) + textureLod(contact, at - vec2(by.x, -by.y), 0.0));
}
"""

# Four bilinear reads give a tent over 4 x 4 samples, as wide as Blender's own pixel filter.
_RESOLVE: Final = f"""
void main() {{
  vec2 texel = 1.0 / vec2(textureSize(samples, 0)), at = gl_FragCoord.xy * 2.0 * texel, by = 0.75 * texel;
  vec4 sum = 0.25 * (textureLod(samples, at + by, 0.0) + textureLod(samples, at - by, 0.0)
      + textureLod(samples, at + vec2(by.x, -by.y), 0.0) + textureLod(samples, at - vec2(by.x, -by.y), 0.0));
  float shut = textureLod(contact, gl_FragCoord.xy * 0.5 / vec2(textureSize(contact, 0)), 0.0).r;
  /* Light that bounces in a crease takes on the surface's colour. */
  vec3 lit = sum.rgb / (1.0 + shut * (1.7 - 0.9 * sum.rgb));
  shade = vec4(lit + (1.0 - sum.a) * {_vec(np.divide(studio.BACKDROP, 255))}, 1.0);
}}
"""


def surface(width: int, images: tuple[str, ...], mask: str | None) -> Any:
    """Lights a mesh that `width` bones move per vertex. `mask` is the GLSL for its opacity."""
    info = gpu.types.GPUShaderCreateInfo()
    info.typedef_source(f"struct Moves {{ vec4 rows[{3 * MOST_BONES}]; }};")
    info.uniform_buf(0, "Moves", "moves")
    info.push_constant("MAT4", "projection")
    info.push_constant("VEC4", "finish")
    inputs = {"position": "VEC3", "normal": "VEC3", "colour": "VEC3"}
    between = gpu.types.GPUStageInterfaceInfo("surface")
    between.smooth("VEC3", "facing")
    between.smooth("VEC3", "tint")
    if images:
        inputs["uv"] = "VEC2"
        between.smooth("VEC2", "place")
    for slot, name in enumerate(sorted(images)):
        info.define(name.upper(), "1")
        info.sampler(slot, "FLOAT_2D", name)
    if mask:
        info.define("MASK", mask)
    terms = [("0", "1.0")]
    if width == 1:
        inputs["slots0"], terms = "FLOAT", [("slots0", "1.0")]
    elif width:
        inputs |= {f"{name}{i}": "VEC4" for i in range(0, width, 4) for name in ("slots", "weights")}
        terms = [(f"slots{i - i % 4}[{i % 4}]", f"weights{i - i % 4}[{i % 4}]") for i in range(width)]
    for slot, (name, kind) in enumerate(inputs.items()):
        info.vertex_in(slot, kind, name)  # type: ignore[arg-type]
    blend = (
        f"{axis} += {weight} * moves.rows[3 * int({slot}) + {row}];"
        for slot, weight in terms
        for row, axis in enumerate("xyz")
    )
    info.vertex_out(between)
    return _link(info, _SURFACE_VERTEX.replace("BLEND", "\n".join(blend)), _SURFACE_FRAGMENT)


def shrink() -> Any:
    return _screen(_SHRINK, ("picture",), ("level",))


def contact() -> Any:
    return _screen(_CONTACT, ("depths",), ("lens", "reach"))


def blur() -> Any:
    return _screen(_BLUR, ("contact",))


def resolve() -> Any:
    return _screen(_RESOLVE, ("samples", "contact"))


def _screen(source: str, samplers: tuple[str, ...], vectors: tuple[str, ...] = ()) -> Any:
    info = gpu.types.GPUShaderCreateInfo()
    info.vertex_in(0, "VEC2", "corner")
    for name in vectors:
        info.push_constant("VEC4", name)
    for slot, name in enumerate(sorted(samplers)):
        info.sampler(slot, "DEPTH_2D" if name == "depths" else "FLOAT_2D", name)
    return _link(info, _SCREEN_VERTEX, source)


def _link(info: Any, vertex: str, fragment: str) -> Any:
    info.fragment_out(0, "VEC4", "shade")
    info.vertex_source(vertex)
    info.fragment_source(fragment)
    return gpu.shader.create_from_info(info)
