// What the other scripts share. They are classic scripts, since modules do not load from disk.
"use strict";

const lmkb = {
  /** An element with attributes and children. Strings become text, never markup. */
  element(tag, attributes = {}, ...children) {
    const node = tag.startsWith("svg:")
      ? document.createElementNS("http://www.w3.org/2000/svg", tag.slice(4))
      : document.createElement(tag);
    for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
    node.append(...children);
    return node;
  },

  counted: (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`,

  /** The <main> of another page. */
  async mainOf(address, options) {
    const response = await fetch(address, options);
    if (!response.ok) throw new Error(response.statusText);
    return new DOMParser().parseFromString(await response.text(), "text/html").querySelector("main");
  },

  /** Where names and facts come from. The static site puts its own in place (offline.js). */
  backend: {
    /** The address of a page of this run, or of the `run` that is named. */
    address(route, parameters, run) {
      const home = run ? `/runs/${encodeURIComponent(run)}/` : document.body.dataset.home;
      return `${home}${route}?${new URLSearchParams(parameters)}`;
    },

    async json(route, parameters) {
      const response = await fetch(this.address(`${route}.json`, parameters));
      if (!response.ok) throw new Error(response.statusText);
      return response.json();
    },

    async search(q, allRuns) {
      return (await this.json("search", allRuns ? { q, runs: "all" } : { q })).results;
    },

    neighbours(name) {
      return this.json("graph", { name });
    },

    /** The address of the page of an entity, literal, class or predicate. */
    pageOf(kind, name, run) {
      return this.address(kind === "literal" ? "entity" : kind, { name }, run);
    },
  },
};

addEventListener("click", (event) => {
  if (!event.target.closest(".runs")) document.querySelector(".runs")?.removeAttribute("open");
});
