"""How a picture shows itself in a notebook."""

import re
from base64 import b64encode


class Svg(str):
    """SVG text that displays itself in a notebook."""

    __module__ = "awale"
    __slots__ = ()

    def _repr_svg_(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        return as_image(self)


def as_image(svg: str) -> str:
    """HTML for a picture. A notebook that is not trusted shows no SVG, but it does show this."""
    # An image hides the picture's own description and tooltips, so it repeats the description.
    words = label[1] if (label := re.search(r'aria-label="([^"]*)"', svg)) else ""
    source = f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
    return f'<img alt="{words}" title="{words}" style="max-width:100%" src="{source}"/>'
