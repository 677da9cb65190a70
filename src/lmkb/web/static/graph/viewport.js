// Panning and zooming, by mouse, touch and keyboard.
"use strict";

lmkb.Viewport = class {
  /** Below this scale, the view leaves the whole graph for the chosen node and its neighbours. */
  static ROOMY = 0.6;
  /** Nor does it go below this one to show all of those. */
  static TIGHTEST = 0.45;

  x = 0;
  y = 0;
  scale = 1;
  /** What the view keeps in sight: the "chosen" node, "all", or nothing once the reader moves it. */
  following = "chosen";
  #pointers = new Map();

  constructor(svg, scene, onChange) {
    Object.assign(this, { svg, scene, onChange });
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

  /** How much larger labels are drawn, to make up for the scale. */
  get enlargement() {
    return Math.max(1, 1 / this.scale);
  }

  /** Where a point of the graph lies in the window. */
  placeOf({ x, y }) {
    return { x: this.x + x * this.scale, y: this.y + y * this.scale };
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
    this.following = null;
    this.shift(dx, dy);
  }

  /** Move the view without the reader's asking. */
  shift(dx, dy) {
    this.x += dx;
    this.y += dy;
    this.scene.setAttribute("transform", `translate(${this.x} ${this.y}) scale(${this.scale})`);
    this.scene.style.setProperty("--enlargement", this.enlargement);
    this.onChange();
  }

  /** Bring a node into sight, if it is not. */
  reveal(node) {
    const { x, y } = this.placeOf(node);
    const [width, height] = [this.svg.clientWidth, this.svg.clientHeight];
    if (x < 0 || x > width || y < 0 || y > height) this.shift(width / 2 - x, height / 2 - y);
  }

  /** Move a share of the way to the view that is followed, clear of the panels. */
  approach(nodes, chosen, share) {
    let view = this.#viewOf(nodes);
    if (this.following === "chosen" && view.scale < this.constructor.ROOMY) {
      view = this.#viewOf([chosen, ...chosen.neighbours], 1);
      if (view.scale < this.constructor.TIGHTEST) view = this.#viewOf([chosen], this.constructor.TIGHTEST);
    }
    this.scale += (view.scale - this.scale) * share;
    this.shift((view.x - this.x) * share, (view.y - this.y) * share);
  }

  #viewOf(nodes, largest = 1.2) {
    const narrow = this.svg.clientWidth < 960;
    const [top, bottom, start, end] = narrow ? [70, 165, 8, 8] : [30, 40, 350, 40];
    const width = this.svg.clientWidth - start - end;
    const height = this.svg.clientHeight - top - bottom;
    const reach = (node) => (narrow ? 20 : node.width / 2); // At the window's edge, a label moves in.
    const left = Math.min(...nodes.map((node) => node.x - reach(node)));
    const right = Math.max(...nodes.map((node) => node.x + reach(node)));
    const high = Math.min(...nodes.map((node) => node.y - 30));
    const low = Math.max(...nodes.map((node) => node.y + 30));
    const scale = Math.max(Math.min(width / (right - left), height / (low - high), largest), 0.05);
    const centred = (this.svg.clientWidth - (left + right) * scale) / 2;
    return { scale, x: Math.max(centred, start - left * scale), y: top + (height - (high + low) * scale) / 2 };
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
