"""Drawing code that the charts share: a canvas of primitives, rendered to matplotlib or SVG."""
