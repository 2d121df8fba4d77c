"""Reading one attribute of all of a collection's items at once, which is far faster than one by one."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def read(items: Any, attribute: str, width: int = 1, dtype: Any = np.float32) -> NDArray[Any]:
    """(items, width), or (items,) for single values. Only Blender's own `dtype` for it is fast."""
    values = np.empty(len(items) * width, dtype=dtype)
    items.foreach_get(attribute, values)
    return values.reshape(-1, width) if width > 1 else values


def matrices(items: Any, attribute: str) -> NDArray[np.float32]:
    """(items, 4, 4). Blender stores them column by column."""
    return read(items, attribute, 16).reshape(-1, 4, 4).transpose(0, 2, 1)
