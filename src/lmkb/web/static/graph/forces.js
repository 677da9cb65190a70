// A force layout: nodes repel, edges pull, and labels make room for each other.
"use strict";
{
  const REPULSION = 3000;
  /** Expanded nodes keep well apart, which leaves room between them for what they share. */
  const BETWEEN_EXPANDED = 200;
  const BESIDE_EXPANDED = 8;
  const BETWEEN_SHARED = 4;
  const GRAVITY = 0.008;
  const STIFFNESS = 0.5;
  const SHORTEST_EDGE = 100;
  const LABEL_HEIGHT = 44;

  /** Move two nodes apart. The better connected one moves less. */
  function push(a, b, x, y) {
    const [massA, massB] = [Math.max(a.degree, 1), Math.max(b.degree, 1)];
    a.vx += x / massA;
    a.vy += y / massA;
    b.vx -= x / massB;
    b.vy -= y / massB;
  }

  function repel(a, b, heat) {
    const [dx, dy] = [a.x - b.x || 0.1, a.y - b.y || 0.1];
    const ordinary = a.degree > 1 && b.degree > 1 ? BETWEEN_SHARED : 1;
    const charge = a.reach && b.reach ? BETWEEN_EXPANDED : a.reach || b.reach ? BESIDE_EXPANDED : ordinary;
    const force = Math.min((REPULSION * charge * heat) / Math.hypot(dx, dy) ** 2.6, 1);
    push(a, b, dx * force, dy * force);
  }

  function separateLabels(a, b) {
    const [dx, dy] = [a.x - b.x || 0.1, a.y - b.y || 0.1];
    const overlapX = (a.width + b.width) / 2 - Math.abs(dx);
    const overlapY = overlapX > 0 ? LABEL_HEIGHT - Math.abs(dy + (a.labelY - b.labelY) / 2) : 0;
    if (overlapY <= 0) return;
    if (overlapX < overlapY) push(a, b, Math.sign(dx) * overlapX * 0.25, 0);
    else push(a, b, 0, Math.sign(dy) * overlapY * 0.25);
  }

  function pull(a, b, heat) {
    const [fewer, more] = [Math.min(a.degree, b.degree), Math.max(a.degree, b.degree)];
    const rest = SHORTEST_EDGE + 7 * Math.min(more, 12) + 2 * Math.min(more, 60) + 20 * Math.min(fewer - 1, 12);
    const [dx, dy] = [a.x - b.x, a.y - b.y];
    const force = (rest / (Math.hypot(dx, dy) || 1) - 1) * STIFFNESS * heat;
    push(a, b, dx * force, dy * force);
  }

  lmkb.Layout = class {
    heat = 0;

    get settled() {
      return this.heat < 0.01;
    }

    warm(heat) {
      this.heat = Math.max(this.heat, heat);
    }

    step(nodes, edges) {
      for (let i = 0; i < nodes.length; i++) {
        for (let j = 0; j < i; j++) {
          repel(nodes[i], nodes[j], this.heat);
          // While the layout is hot, nodes may pass through each other to reach their places.
          if (this.heat < 0.15) separateLabels(nodes[i], nodes[j]);
        }
      }
      for (const { from, to } of edges) pull(from, to, this.heat);
      // Gravity is stronger along the window's short side, so that the graph takes its shape.
      const shape = Math.min(Math.max(innerWidth / innerHeight, 0.5), 1.4);
      for (const node of nodes) {
        node.vx = node.pinned ? 0 : (node.vx - (node.x * GRAVITY * this.heat) / shape) * 0.6;
        node.vy = node.pinned ? 0 : (node.vy - node.y * GRAVITY * this.heat * shape) * 0.6;
        node.x += node.vx;
        node.y += node.vy;
      }
      this.heat *= 0.98;
    }
  };
}
