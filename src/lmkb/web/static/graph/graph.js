// The graph page: which nodes are shown, and what clicking and dragging them does.
"use strict";
{
  const { backend, counted, Edge, layoutOf, Node, placeLabels, Viewport } = lmkb;
  const root = document.querySelector("#graph");
  const svg = root.querySelector("svg");
  const control = (action) => root.querySelector(`[data-action=${action}]`);
  const viewport = new Viewport(svg, svg.querySelector(".scene"), viewChanged);
  const PER_CLICK = innerWidth < 700 ? 8 : 14;
  const STEP_MS = 5;
  const SAVE_AFTER_MS = 300;
  const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;

  let nodes = new Map();
  let edges = [];
  let layout = layoutOf([], []);
  let start, selected, highlighted, frame, saving;

  /** A node's neighbours by name, each with whether it is an entity. */
  function neighboursOf(node) {
    const found = new Map();
    for (const { subject, object, is_entity } of node.around?.edges ?? []) {
      if (subject !== node.name) found.set(subject, true);
      else if (object !== node.name && (is_entity || control("literals").checked)) found.set(object, is_entity);
    }
    return [...found];
  }

  /** Work out afresh what is shown: all that expanded nodes lead to from the start. */
  function rebuild(alpha = 1) {
    const shown = new Map([[start.name, start]]);
    for (const node of shown.values()) {
      const all = neighboursOf(node);
      const first = (count, entities) => all.filter(([, isEntity]) => isEntity === entities).slice(0, count);
      const chosen = [...first(node.reach, true), ...first(node.reach / 2, false)];
      chosen.forEach(([name, isEntity], index) => {
        if (shown.has(name)) return;
        shown.set(name, nodes.get(name) ?? createNode(name, isEntity, beside(node, index / chosen.length)));
      });
    }
    for (const node of nodes.values()) if (!shown.has(node.name)) node.element.remove();
    for (const node of shown.values()) node.restyle();
    nodes = shown;
    connect();
    for (const edge of edges) edge.draw();
    layout = layoutOf([...nodes.values()], edges).alpha(alpha);
    select(nodes.has(selected.name) ? selected : start);
    animate(0, selected);
  }

  /** A place near a node: all round the first one, and fanning outwards from later ones. */
  function beside(node, share) {
    const outwards = Math.atan2(node.y - start.y, node.x - start.x);
    const angle = node === start ? share * 2 * Math.PI : outwards + (share - 0.5) * Math.PI;
    return { x: node.x + 70 * Math.cos(angle), y: node.y + 70 * Math.sin(angle) };
  }

  function connect() {
    const byEnds = new Map();
    for (const node of nodes.values()) node.neighbours = [];
    for (const node of [...nodes.values()].filter((each) => each.reach)) {
      const own = (fact) => fact.subject === node.name;
      for (const fact of node.around.edges.toSorted((a, b) => own(b) - own(a))) {
        const ends = [fact.subject, fact.object].sort();
        const [from, to] = ends.map((name) => nodes.get(name));
        if (!from || !to || from === to) continue;
        const key = JSON.stringify(ends);
        if (!byEnds.has(key)) byEnds.set(key, new Edge(from, to));
        byEnds.get(key).add(fact);
      }
    }
    edges = [...byEnds.values()];
    for (const { from, to } of edges) {
      from.neighbours.push(to);
      to.neighbours.push(from);
    }
    svg.querySelector(".edges").replaceChildren(...edges.map((edge) => edge.element));
  }

  /** Let the layout settle. A view that the reader has set moves along with the `held` node. */
  function animate(alpha, held) {
    layout.alpha(Math.max(layout.alpha(), alpha));
    const settled = () => layout.alpha() < layout.alphaMin();
    cancelAnimationFrame(frame);
    let last = performance.now() - STEP_MS;
    const tick = () => {
      // Steps follow the clock, so that a slow screen skips frames instead of dragging on.
      const steps = calm ? Infinity : (performance.now() - last) / STEP_MS;
      const all = [...nodes.values()];
      const before = held && viewport.placeOf(held);
      last = performance.now();
      for (let done = 0; done < steps && !settled(); done++) layout.tick();
      for (const each of [...all, ...edges]) each.draw();
      const after = held && viewport.placeOf(held);
      if (viewport.following) viewport.approach(all, selected, settled() ? 1 : 1 - 0.96 ** steps);
      else viewport.shift(held ? before.x - after.x : 0, held ? before.y - after.y : 0);
      root.toggleAttribute("data-settled", settled());
      if (!settled()) frame = requestAnimationFrame(tick);
    };
    tick();
  }

  function highlight(centre) {
    const near = new Set([centre]);
    for (const { from, to, element } of edges) {
      if (!element.classList.toggle("near", from === centre || to === centre)) continue;
      near.add(from).add(to);
      element.parentNode.append(element); // Its label then lies above the other lines.
    }
    for (const node of nodes.values()) node.element.classList.toggle("near", near.has(node));
    highlighted = centre;
    placeLabels([...nodes.values()], edges, centre, viewport);
  }

  function select(node) {
    selected?.element.classList.remove("selected");
    selected = node;
    node.element.classList.add("selected");
    highlight(node);
    const neighbours = neighboursOf(node);
    const drawn = neighbours.filter(([name]) => nodes.has(name)).length;
    const page = backend.pageOf(node.isEntity ? "entity" : "literal", node.name);
    root.querySelector(".selection bdi").textContent = node.name;
    report(`${counted(node.around?.total ?? 0, "fact")} · ${counted(drawn, "neighbour")} drawn`);
    Object.assign(control("open"), { href: page, hidden: !page });
    control("more").disabled = drawn === neighbours.length;
    control("collapse").disabled = !node.reach;
  }

  const report = (text) => (root.querySelector(".selection p").textContent = text);

  async function expand(node, reach) {
    try {
      node.around ??= await backend.neighbours(node.name);
    } catch {
      return report("Its facts could not be loaded.");
    }
    node.reach = reach;
    select(node);
    viewport.following &&= "chosen";
    rebuild();
  }

  /** Choose a node that is expanded already. */
  function turnTo(node) {
    select(node);
    if (viewport.following) follow("chosen");
  }

  function createNode(name, isEntity, place) {
    const node = new Node(name, isEntity, place);
    const { element } = node;
    const open = () => (node.reach ? turnTo(node) : expand(node, PER_CLICK));
    element.addEventListener("pointerdown", (event) => drag(node, event, open));
    element.addEventListener("keydown", (event) => {
      if (event.key === "Enter" || event.key === " ") open();
    });
    element.addEventListener("focus", () => viewport.reveal(node));
    for (const [type, on] of [["pointerenter", true], ["pointerleave", false]]) {
      element.addEventListener(type, () => {
        svg.classList.toggle("hovering", on && node !== selected);
        highlight(on ? node : selected);
      });
    }
    element.addEventListener("click", () => svg.classList.remove("hovering"));
    svg.querySelector(".nodes").append(element);
    return node;
  }

  /** Follow a press on a node: a drag pins it in its new place, and anything shorter is a click. */
  function drag(node, press, onClick) {
    press.stopPropagation();
    const { element } = node;
    let moved = false;
    element.setPointerCapture(press.pointerId);
    element.onpointermove = (event) => {
      moved ||= Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > 5;
      if (!moved) return;
      viewport.following = null;
      const { x, y } = viewport.pointOf(event);
      Object.assign(node, { x, y, fx: x, fy: y });
      animate(0.15);
    };
    element.onpointerup = () => moved || onClick();
    element.onlostpointercapture = () => (element.onpointermove = element.onpointerup = null);
  }

  function follow(what) {
    viewport.following = what;
    animate(0.03);
  }

  function viewChanged() {
    if (!highlighted) return;
    placeLabels([...nodes.values()], edges, highlighted, viewport);
    clearTimeout(saving);
    saving = setTimeout(save, SAVE_AFTER_MS); // Browsers limit how often the history may change.
  }

  /** Keep all that the reader has done in this entry of the history, for the way back. */
  function save() {
    if (!selected) return;
    const { x, y, scale, following } = viewport;
    history.replaceState({
      nodes: [...nodes.values()].map(({ name, isEntity, x, y, fx, fy, reach }) => ({ name, isEntity, x, y, fx, fy, reach })),
      selected: selected.name,
      literals: control("literals").checked,
      alpha: layout.alpha(),
      view: { x, y, scale, following },
    }, "");
  }

  async function restore(saved) {
    const restored = await Promise.all(saved.nodes.map(async (each) => {
      const node = Object.assign(createNode(each.name, each.isEntity, each), each);
      if (node.reach) node.around = await backend.neighbours(node.name).catch(() => null);
      if (!node.around) node.reach = 0; // The run may have changed since.
      return node;
    }));
    nodes = new Map(restored.map((node) => [node.name, node]));
    [start, selected] = [restored[0], nodes.get(saved.selected)];
    control("literals").checked = saved.literals;
    Object.assign(viewport, saved.view);
    rebuild(saved.alpha);
  }

  control("more").onclick = () => expand(selected, selected.reach + PER_CLICK);
  control("collapse").onclick = () => expand(selected, 0);
  control("literals").onchange = () => rebuild();
  control("in").onclick = () => viewport.zoom(1.3);
  control("out").onclick = () => viewport.zoom(1 / 1.3);
  control("fit").onclick = () => follow("all");
  addEventListener("resize", () => (viewport.following ? follow(viewport.following) : viewChanged()));
  for (const type of ["click", "submit"]) addEventListener(type, save);

  async function begin(name) {
    const around = await backend.neighbours(name);
    start = Object.assign(createNode(around.name, true, { x: 0, y: 0 }), { around });
    // An entity that leads to no other would otherwise stand alone.
    control("literals").checked ||= !neighboursOf(start).length;
    viewport.approach([start], start, 1);
    await expand(start, PER_CLICK);
  }

  const wanted = new URLSearchParams(location.search).get("name") ?? JSON.parse(root.dataset.start);
  (history.state ? restore(history.state) : begin(wanted))
    .catch(() => report("Its facts could not be loaded."));
}
