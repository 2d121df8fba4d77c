"""What a node material looks like, as far as one picture, one colour attribute and a tint can show it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Final

import numpy as np
from mathutils import Matrix

from ....motion.anatomy import Array

_SHADERS: Final = ("BSDF_PRINCIPLED", "BSDF_DIFFUSE", "BSDF_TOON", "SUBSURFACE_SCATTERING", "EMISSION")
_CLAY: Final = np.full(3, 0.5)  # in place of a lost picture, whose material is often black beneath it
_DEPTH: Final = 24  # links followed from the output, which also ends a cycle
_MOST_NODES: Final = 400


@dataclass
class Look:
    tint: Array  # linear RGB
    roughness: float = 0.5
    specular: float = 0.5
    image: Any = None
    uv_map: str = ""  # empty for the mesh's own
    uv_matrix: Array | None = None  # (2, 3)
    attribute: str | None = None  # a colour attribute; empty for the mesh's own
    mask: Any = None  # the image that cuts holes, by its alpha or, if `mask_is_grey`, its brightness
    mask_is_grey: bool = False
    opacity: float = 1.0
    one_sided: bool = False

    def images(self) -> dict[str, Any]:
        """By the shader's names for them."""
        images = {"picture": self.image, "holes": None if self.mask == self.image else self.mask}
        return {name: image for name, image in images.items() if image is not None}


def look(material: Any) -> Look:
    if material is None:
        return Look(np.full(3, 0.8))
    found = Look(np.array(material.diffuse_color[:3]), material.roughness)
    found.one_sided = material.use_backface_culling
    output = material.node_tree.get_output_node("EEVEE") if material.node_tree else None
    if output is None:
        return found
    nodes = _upstream(output.inputs[0])
    shader = next((node for kind in _SHADERS for node in nodes if node.type == kind), None)
    if shader is None:  # a node group, such as a toon shader
        _use_image(found, _first_image(nodes, "Color"))
    else:
        plain, found.tint = found.tint, np.ones(3)
        if not _multiply(found, shader.inputs[0], _DEPTH) and found.image is None:
            found.tint = _CLAY if missing_images(nodes) else plain
        _read_finish(found, shader)
    if any(node.type == "BSDF_TRANSPARENT" for node in nodes) and (cut := _first_image(nodes, "Alpha")):
        found.mask = cut.image
    return found


def missing_images(nodes: Iterable[Any]) -> set[str]:
    """The names of the pictures whose files cannot be read; those have no size."""
    images = (node.image for node in nodes if node.type == "TEX_IMAGE" and node.image)
    return {image.name for image in images if not image.size[0]}


def _source(socket: Any) -> Any:
    """The output socket that feeds `socket`, if any."""
    return next((link.from_socket for link in socket.links if not link.is_muted), None)


def _upstream(socket: Any) -> list[Any]:
    """The nodes that feed `socket`, nearest first."""
    nodes: list[Any] = []
    sockets = [socket]
    while sockets and len(nodes) < _MOST_NODES:
        source = _source(sockets.pop(0))
        if source is not None and source.node not in nodes:
            nodes.append(source.node)
            sockets += [one for one in source.node.inputs if one.is_linked]
    return nodes


def _first_image(nodes: list[Any], output: str) -> Any:
    """The first picture node whose `output` is used and whose file is there."""
    pictures = (node for node in nodes if node.type == "TEX_IMAGE" and node.outputs[output].is_linked)
    return next((node for node in pictures if node.image and node.image.size[0]), None)


def _multiply(found: Look, socket: Any, depth: int) -> bool:
    """Take the colour at `socket` into `found` as a product of factors. False if a part is beyond that."""
    source = _source(socket)
    if source is None or source.node.type == "RGB":
        found.tint = found.tint * np.resize((source or socket).default_value, 4)[:3]
        return True
    node = source.node
    if node.type in ("VERTEX_COLOR", "ATTRIBUTE"):
        found.attribute = node.layer_name if node.type == "VERTEX_COLOR" else node.attribute_name
        return True
    if depth and node.type == "REROUTE":
        return _multiply(found, node.inputs[0], depth - 1)
    if depth and node.type in ("MIX", "MIX_RGB") and node.blend_type == "MULTIPLY":
        factor, *colours = (one for one in node.inputs if one.enabled)
        used = colours if factor.is_linked or np.mean(factor.default_value) >= 0.5 else colours[:1]
        return min([_multiply(found, one, depth - 1) for one in used])
    picture = _first_image(_upstream(socket), "Color")
    if found.image is None:
        _use_image(found, picture)
    return picture is not None


def _use_image(found: Look, node: Any) -> None:
    if node is None:
        return
    found.image = node.image
    for step in _upstream(node.inputs["Vector"]):
        if step.type == "UVMAP":
            found.uv_map = step.uv_map
        elif step.type == "MAPPING":
            place, turn, scale = (step.inputs[i].default_value for i in (1, 2, 3))
            matrix = Matrix.LocRotScale(place, turn, scale)
            matrix = matrix.inverted_safe() if step.vector_type == "TEXTURE" else matrix
            found.uv_matrix = np.array(matrix)[:2, [0, 1, 3]]


def _read_finish(found: Look, shader: Any) -> None:
    if shader.type != "BSDF_PRINCIPLED":
        found.specular = 0.0
        return
    rough, specular, alpha = (shader.inputs[name] for name in ("Roughness", "Specular IOR Level", "Alpha"))
    found.roughness = 0.6 if rough.is_linked else rough.default_value
    found.specular = 0.3 if specular.is_linked else min(specular.default_value, 0.6)
    if not alpha.is_linked:
        found.opacity = alpha.default_value
        return
    nodes = _upstream(alpha)
    if cut := _first_image(nodes, "Alpha") or _first_image(nodes, "Color"):
        found.mask, found.mask_is_grey = cut.image, not cut.outputs["Alpha"].is_linked
