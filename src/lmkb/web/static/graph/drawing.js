// The SVG of a node and of an edge.
"use strict";
{
  const { element } = lmkb;
  const LONGEST_LABEL = 28;

  function shorten(text) {
    const letters = [...text.replace(/\s+/g, " ").trim()];
    if (letters.length > LONGEST_LABEL) letters.splice(LONGEST_LABEL - 1, Infinity, "…");
    return letters.join("") || "blank";
  }

  const ruler = document.createElement("canvas").getContext("2d");
  const family = getComputedStyle(document.body).fontFamily;

  /** The fonts are those of graph.css. */
  function widthOf(label, font) {
    ruler.font = `${font} ${family}`;
    return ruler.measureText(label.textContent).width;
  }

  lmkb.Node = class {
    /** The nodes that lines join it to. */
    neighbours = [];
    /** How many of its neighbours it was asked to show. */
    reach = 0;
    /** Its facts, once they have been fetched. */
    around = null;

    constructor(name, isEntity, { x, y }) {
      Object.assign(this, { name, isEntity, x, y });
      this.halo = element("svg:circle", { class: "halo" });
      this.disc = element("svg:circle");
      this.label = element("svg:text", {}, shorten(name));
      this.textWidth = widthOf(this.label, "12.5px");
      this.element = element(
        "svg:g",
        { class: isEntity ? "node" : "node literal", tabindex: 0, role: "button", "aria-label": name },
        element("svg:title", {}, name), this.halo, this.disc, this.label,
      );
    }

    get degree() {
      return this.neighbours.length;
    }

    /** The room that it needs in the layout. */
    get width() {
      return this.textWidth + 16;
    }

    get radius() {
      return this.reach ? 12 : this.isEntity ? 7 : 5;
    }

    /** The label goes on the side that has fewer lines. */
    get labelY() {
      const above = !this.reach && this.neighbours.reduce((sum, other) => sum + other.y - this.y, 0) > 0;
      return above ? -this.radius - 7 : this.radius + 16;
    }

    restyle() {
      this.element.classList.toggle("expanded", this.reach > 0);
      this.element.ariaExpanded = this.reach > 0;
      this.textWidth = widthOf(this.label, this.reach ? "600 14px" : "12.5px");
      this.disc.setAttribute("r", this.radius);
      this.halo.setAttribute("r", this.radius + 8);
    }

    draw() {
      this.element.setAttribute("transform", `translate(${this.x} ${this.y})`);
    }
  };

  /** One line for all the facts between two nodes. */
  lmkb.Edge = class {
    #facts = new Map();

    constructor(from, to) {
      Object.assign(this, { from, to });
      this.line = element("svg:line");
      this.label = element("svg:text");
      this.title = element("svg:title");
      this.element = element("svg:g", { class: "edge" }, this.title, this.line, this.label);
    }

    /** The first fact gives the line its label and its arrow. The tooltip lists all. */
    add(fact) {
      this.#facts.set(`${fact.subject} · ${fact.predicate} · ${fact.object}`, fact);
      const [first, ...others] = this.#facts.values();
      this.line.setAttribute(first.subject === this.from.name ? "marker-end" : "marker-start", "url(#arrow)");
      this.label.textContent = shorten(first.predicate) + (others.length ? ` +${others.length}` : "");
      this.textWidth = widthOf(this.label, "11px");
      this.title.textContent = [...this.#facts.keys()].join("\n");
    }

    draw() {
      const { from, to, line } = this;
      const angle = Math.atan2(to.y - from.y, to.x - from.x);
      for (const [end, node, sign] of [[1, from, 1], [2, to, -1]]) {
        line.setAttribute(`x${end}`, node.x + sign * Math.cos(angle) * (node.radius + 4));
        line.setAttribute(`y${end}`, node.y + sign * Math.sin(angle) * (node.radius + 4));
      }
      const upright = (Math.atan(Math.tan(angle)) * 180) / Math.PI;
      const along = from.degree > to.degree ? 0.54 : 0.46; // Away from the crowded end.
      const [x, y] = [from.x + (to.x - from.x) * along, from.y + (to.y - from.y) * along];
      Object.assign(this, { angle, middle: { x, y } });
      this.label.setAttribute("transform", `translate(${x} ${y}) rotate(${upright})`);
    }
  };
}
