"""One HTML file that works offline, made of sections with tables and SVG plots."""
