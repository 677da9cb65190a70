// Panning and zooming, by mouse, touch and keyboard.
"use strict";

lmkb.Viewport = class {
  x = 0;
  y = 0;
  scale = 1;
  /** Whether the view keeps the graph in sight, as it does until the reader moves it. */
  following = true;
  #pointers = new Map();

  constructor(svg, scene) {
    Object.assign(this, { svg, scene });
    svg.addEventListener("wheel", (event) => {
      event.preventDefault();
      const speed = event.ctrlKey ? 0.01 : event.deltaMode ? 0.05 : 0.0015;
      this.zoom(Math.exp(-event.deltaY * speed), this.#local(event));
    }, { passive: false });
    svg.addEventListener("pointerdown", (event) => {
      svg.setPointerCapture(event.pointerId);
      this.#pointers.set(event.pointerId, this.#local(event));
    });
    svg.addEventListener("pointermove", (event) => this.#drag(event));
    svg.addEventListener("lostpointercapture", (event) => this.#pointers.delete(event.pointerId));
    svg.addEventListener("keydown", (event) => this.#press(event));
  }

  /** Where a pointer event lies in the graph's own coordinates. */
  pointOf(event) {
    const { x, y } = this.#local(event);
    return { x: (x - this.x) / this.scale, y: (y - this.y) / this.scale };
  }

  zoom(factor, centre = { x: this.svg.clientWidth / 2, y: this.svg.clientHeight / 2 }) {
    const change = Math.min(Math.max(this.scale * factor, 0.15), 3) / this.scale;
    this.scale *= change;
    this.pan((centre.x - this.x) * (1 - change), (centre.y - this.y) * (1 - change));
  }

  pan(dx, dy) {
    this.following = false;
    this.x += dx;
    this.y += dy;
    this.#apply();
  }

  /** Move a share of the way to the view that shows these nodes, clear of the panels. */
  approach(nodes, share) {
    const narrow = this.svg.clientWidth < 960;
    const [top, bottom, start, end] = narrow ? [70, 165, 8, 8] : [30, 40, 350, 40];
    const width = this.svg.clientWidth - start - end;
    const height = this.svg.clientHeight - top - bottom;
    const left = Math.min(...nodes.map((node) => node.x - node.width / 2));
    const right = Math.max(...nodes.map((node) => node.x + node.width / 2));
    const high = Math.min(...nodes.map((node) => node.y - 30));
    const low = Math.max(...nodes.map((node) => node.y + 30));
    const scale = Math.min(width / (right - left), height / (low - high), 1.2);
    this.scale += (scale - this.scale) * share;
    const centred = (this.svg.clientWidth - (left + right) * scale) / 2;
    this.x += (Math.max(centred, start - left * scale) - this.x) * share;
    this.y += (top + (height - (high + low) * scale) / 2 - this.y) * share;
    this.#apply();
  }

  #apply() {
    this.scene.setAttribute("transform", `translate(${this.x} ${this.y}) scale(${this.scale})`);
  }

  #local(event) {
    const box = this.svg.getBoundingClientRect();
    return { x: event.clientX - box.left, y: event.clientY - box.top };
  }

  #drag(event) {
    const before = this.#pointers.get(event.pointerId);
    if (!before) return;
    const now = this.#local(event);
    const other = [...this.#pointers.values()].find((each) => each !== before);
    const apart = (point) => Math.hypot(point.x - other.x, point.y - other.y) || 1;
    if (other) this.zoom(apart(now) / apart(before), other);
    else this.pan(now.x - before.x, now.y - before.y);
    this.#pointers.set(event.pointerId, now);
  }

  #press(event) {
    const move = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] }[event.key];
    const factor = { "+": 1.25, "=": 1.25, "-": 0.8 }[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey || !(move || factor)) return;
    event.preventDefault();
    move ? this.pan(...move) : this.zoom(factor);
  }
};
