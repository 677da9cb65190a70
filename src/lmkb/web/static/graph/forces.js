// A force layout: nodes repel, edges pull, and labels make room for each other.
"use strict";

lmkb.Layout = class {
  static REPULSION = 9000;
  static LABEL_HEIGHT = 40;
  heat = 0;

  get settled() {
    return this.heat < 0.01;
  }

  warm(heat = 1) {
    this.heat = Math.max(this.heat, heat);
  }

  /** Nodes have x, y, vx, vy, width, degree and perhaps pinned. Edges have from and to. */
  step(nodes, edges) {
    for (let i = 0; i < nodes.length; i++) {
      for (let j = 0; j < i; j++) this.#separate(nodes[i], nodes[j]);
    }
    for (const { from, to } of edges) this.#pull(from, to);
    for (const node of nodes) {
      // Screens are wider than tall, or the reverse: gravity shapes the graph to suit.
      const gravity = 0.012 * this.heat;
      const shape = Math.min(Math.max(innerWidth / innerHeight, 0.5), 1.8) ** 2;
      node.vx = node.pinned ? 0 : (node.vx - (node.x * gravity) / shape) * 0.6;
      node.vy = node.pinned ? 0 : (node.vy - node.y * gravity * shape) * 0.6;
      node.x += node.vx;
      node.y += node.vy;
    }
    this.heat *= 0.97;
  }

  #separate(a, b) {
    const { REPULSION, LABEL_HEIGHT } = this.constructor;
    const dx = a.x - b.x || 0.1;
    const dy = a.y - b.y || 0.1;
    const distance = Math.max(Math.hypot(dx, dy), 25);
    const force = (REPULSION * this.heat) / distance ** 2.6 / 6;
    let [pushX, pushY] = [dx * force, dy * force];
    const overlapX = (a.width + b.width) / 2 - Math.abs(dx);
    const overlapY = LABEL_HEIGHT - Math.abs(dy);
    if (overlapX > 0 && overlapY > 0) {
      if (overlapX < overlapY) pushX += Math.sign(dx) * overlapX * 0.25;
      else pushY += Math.sign(dy) * overlapY * 0.25;
    }
    a.vx += pushX;
    a.vy += pushY;
    b.vx -= pushX;
    b.vy -= pushY;
  }

  #pull(a, b) {
    const [fewer, more] = [Math.min(a.degree, b.degree), Math.max(a.degree, b.degree)];
    const rest = 150 + 5 * Math.min(more, 40) + 14 * Math.min(fewer - 1, 18);
    const [dx, dy] = [b.x - a.x, b.y - a.y];
    const distance = Math.hypot(dx, dy) || 1;
    const force = (((distance - rest) / distance) * 0.25 * this.heat) / Math.sqrt(fewer);
    const share = b.degree / (a.degree + b.degree); // The better connected end moves less.
    a.vx += dx * force * share;
    a.vy += dy * force * share;
    b.vx -= dx * force * (1 - share);
    b.vy -= dy * force * (1 - share);
  }
};
