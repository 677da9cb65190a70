// Labels keep a readable size at any zoom. Where they would then overlap, the lesser ones give way.
"use strict";
{
  const HEIGHT = 15;
  const MARGIN = 4;

  const overlap = (a, b) => Math.abs(a.x - b.x) < (a.width + b.width) / 2 && Math.abs(a.y - b.y) < (a.height + b.height) / 2;

  /** Boxes are in pixels of the window, and have their centre at x and y. */
  lmkb.placeLabels = (nodes, edges, centre, viewport) => {
    const { scale, enlargement, svg } = viewport;
    const [size, windowWidth] = [scale * enlargement, svg.clientWidth];
    const taken = [];
    const take = (...boxes) => !boxes.some((box) => taken.some((other) => overlap(box, other))) && taken.push(...boxes);

    function placeAtNode(node) {
      const at = viewport.placeOf(node);
      const [width, height] = [node.textWidth * size + MARGIN, HEIGHT * size];
      const [across, down] = [node.radius * scale + MARGIN + width / 2, node.radius * scale + MARGIN + height / 2];
      const inSight = at.x > 0 && at.x < windowWidth;
      const within = (x) => (inSight ? Math.min(Math.max(x, width / 2), windowWidth - width / 2) : x);
      const side = Math.sign(node.labelY);
      const corners = [side, -side].flatMap((up) => [[width / 2, up * down], [-width / 2, up * down]]);
      const box = [[0, side * down], [0, -side * down], [across, 0], [-across, 0], ...corners]
        .filter(([dx]) => !dx || within(at.x + dx) === at.x + dx)
        .map(([dx, dy]) => ({ x: within(at.x + dx), y: at.y + dy, width, height }))
        .find((each) => take(each));
      node.label.classList.toggle("crowded", !box);
      node.label.setAttribute("x", box ? (box.x - at.x) / scale : 0);
      node.label.setAttribute("y", (box ? box.y - at.y : side * down) / scale);
    }

    /** A slanted label is a row of small boxes. */
    function placeAtEdge(edge) {
      const { x, y } = viewport.placeOf(edge.middle);
      const step = (HEIGHT - MARGIN) * size;
      const count = Math.ceil((edge.textWidth * size) / step);
      const boxes = Array.from({ length: count }, (_, index) => (index - (count - 1) / 2) * step).map((along) => (
        { x: x + along * Math.cos(edge.angle), y: y + along * Math.sin(edge.angle), width: step, height: step }));
      edge.label.classList.toggle("crowded", !take(...boxes));
    }

    const near = new Set([centre, ...centre.neighbours]);
    const far = nodes.filter((node) => !near.has(node));
    for (const node of near) taken.push({ ...viewport.placeOf(node), width: 2 * node.radius * scale, height: 2 * node.radius * scale });
    near.forEach(placeAtNode);
    far.filter((node) => node.reach).forEach(placeAtNode);
    edges.filter(({ from, to }) => from === centre || to === centre).forEach(placeAtEdge);
    far.filter((node) => !node.reach).forEach(placeAtNode);
  };
}
