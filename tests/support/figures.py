"""Reading figures back."""

import base64
import json

import numpy as np


def values(array):
    """A list, or an array in Plotly's binary form, as a NumPy array."""
    if not isinstance(array, dict):
        return np.array(array)
    flat = np.frombuffer(base64.b64decode(array["bdata"]), array["dtype"])
    return flat.reshape([int(side) for side in array["shape"].split(",")]) if "shape" in array else flat


def accepted_by_plotly(figure):
    """The figure, once Plotly has checked every attribute and it has proved to be strict JSON."""
    from plotly.graph_objects import Figure

    Figure(figure)
    return json.loads(json.dumps(figure, allow_nan=False))
