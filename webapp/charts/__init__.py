"""Facts over time, drawn as SVG."""
