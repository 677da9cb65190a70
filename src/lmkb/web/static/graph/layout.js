// The graph's layout by d3-force: nodes repel, edges pull, and labels make room for each other.
"use strict";
{
  const GRAVITY = 0.012;
  const LABEL_HEIGHT = 44;

  const charge = (node) => (node.reach ? -900 : node.degree > 1 ? -300 : -200);
  /** Expanded nodes keep well apart, which leaves room between them for what they share. */
  const clearance = (node) => (node.reach ? 125 : 1);

  /** An edge is longer where more labels crowd around its ends. */
  function length({ source, target }) {
    const [fewer, more] = [source.degree, target.degree].sort((a, b) => a - b);
    return 100 + 7 * Math.min(more, 12) + 2 * Math.min(more, 60) + 20 * Math.min(fewer - 1, 12);
  }

  /** d3's own collisions are between circles, while a label is wide and flat. */
  function separateLabels(a, b) {
    const [dx, dy] = [a.x - b.x || 0.1, a.y - b.y || 0.1];
    const overlapX = (a.width + b.width) / 2 - Math.abs(dx);
    const overlapY = overlapX > 0 ? LABEL_HEIGHT - Math.abs(dy + (a.labelY - b.labelY) / 2) : 0;
    if (overlapY <= 0) return;
    const [velocity, push] = overlapX < overlapY ? ["vx", Math.sign(dx) * overlapX] : ["vy", Math.sign(dy) * overlapY];
    a[velocity] += push / (4 * Math.max(a.degree, 1));
    b[velocity] -= push / (4 * Math.max(b.degree, 1));
  }

  /** A simulation that moves only when its `tick` is called. */
  lmkb.layoutOf = (nodes, edges) => {
    const links = edges.map(({ from, to }) => ({ source: from, target: to }));
    // Gravity is stronger along the window's short side, so that the graph takes its shape.
    const shape = Math.min(Math.max(innerWidth / innerHeight, 0.5), 1.4);
    return d3.forceSimulation(nodes).stop().alphaMin(0.01).alphaDecay(0.02)
      .force("charge", d3.forceManyBody().strength(charge))
      .force("clearance", d3.forceCollide(clearance))
      .force("links", d3.forceLink(links).distance(length))
      .force("x", d3.forceX().strength(GRAVITY / shape))
      .force("y", d3.forceY().strength(GRAVITY * shape))
      .force("labels", (alpha) => {
        // Early on, nodes may pass through each other to reach their places.
        if (alpha < 0.15) nodes.forEach((a, at) => nodes.slice(0, at).forEach((b) => separateLabels(a, b)));
      });
  };
}
