// The static site's stand-in for the server. Its data comes as scripts, which load from disk too.
"use strict";
{
  const RESULTS_AT_ONCE = 100;
  const MOST_EDGES = 400;
  const KINDS = ["entity", "class", "predicate", "literal"];
  const { element } = lmkb;
  const root = document.body.dataset.home.replace(/index\.html$/, "");
  const loading = new Map();
  const arrived = new Map();
  /** The data file of each entity and literal, and the page of each entity, class and predicate. */
  const slugs = Object.fromEntries(KINDS.map((kind) => [kind, new Map()]));

  /** A data file calls this with its own path and its content. */
  lmkb.receive = (path, content) => arrived.set(path, content);

  function load(path) {
    if (!loading.has(path)) {
      const script = element("script", { src: root + path });
      loading.set(path, new Promise((resolve, reject) => {
        script.onload = () => resolve(arrived.get(path));
        script.onerror = () => reject(new Error(`${path} is missing`));
      }));
      document.head.append(script);
    }
    return loading.get(path);
  }

  /** As `search_key` in text/searching.py, whose table comes with the names. */
  function searchKey(text, forms) {
    const usual = (each) => each.replace(/[^\w ]/gu, (character) => forms[character] ?? character);
    const folded = usual(text).normalize("NFKD").toUpperCase().toLowerCase().replaceAll("ς", "σ");
    return usual(folded.replace(/\p{M}/gu, "")).trim().split(/\s+/).join(" ");
  }

  let catalogue;
  function names() {
    catalogue ??= load("data/names.js").then(({ forms, rows }) => ({
      forms,
      rows: rows.map(([name, kind, slug, facts, alias, description]) => {
        slugs[kind].set(name, slug);
        return { name, kind, facts, alias, description, key: ` ${searchKey(alias ?? name, forms)}` };
      }),
    }));
    return catalogue;
  }

  /** Lower is better, in the explorer's order. Both keys begin with a space. */
  function rank({ key, kind }, wanted) {
    const signs = [key !== wanted, kind === "literal", !key.startsWith(wanted), !key.includes(wanted)];
    return signs.reduce((sum, worse) => 2 * sum + worse, 0) * KINDS.length + KINDS.indexOf(kind);
  }

  Object.assign(lmkb.backend, {
    address: (route, parameters) => `${root}${route}.html?${new URLSearchParams(parameters)}`,

    pageOf(kind, name) {
      if (kind === "literal" && slugs.literal.has(name)) return this.address("literal", { name });
      const known = [kind, "class", "entity"].find((each) => slugs[each].has(name));
      return known && `${root}${known}/${slugs[known].get(name)}.html`;
    },

    async search(query) {
      const { forms, rows } = await names();
      const wanted = searchKey(query, forms);
      const parts = wanted.split(" ").map((word) => (word.length > 2 ? word : ` ${word}`));
      const seen = new Set();
      return rows
        .filter(({ key }) => wanted && parts.every((part) => key.includes(part)))
        .map((hit) => ({ ...hit, rank: rank(hit, ` ${wanted}`) }))
        .sort((a, b) => a.rank - b.rank || b.facts - a.facts || a.name.length - b.name.length)
        .filter(({ kind, name }) => !seen.has(kind + name) && seen.add(kind + name));
    },

    async neighbours(name) {
      await names();
      if (slugs.entity.has(name)) return load(`data/${slugs.entity.get(name)}.js`);
      const edges = (await factsOfLiteral(name)).map(([subject, predicate]) => ({ subject, predicate, object: name }));
      return { name, edges: edges.slice(0, MOST_EDGES), total: edges.length };
    },
  });

  /** Pairs of a subject and a predicate. Many literals share one data file. */
  async function factsOfLiteral(name) {
    await names();
    if (!slugs.literal.has(name)) return [];
    return new Map(await load(`data/literals/${slugs.literal.get(name)}.js`)).get(name);
  }

  /** Fill a list with the first items, and with more at each click on a button below it. */
  function showInParts(container, items, toChildren) {
    if (!items.length) return (container.querySelector("strong").textContent = "Nothing found");
    const list = element("ul", { class: "results card" });
    const more = element("button", { class: "button" }, "Show more");
    more.onclick = () => {
      list.append(...items.splice(0, RESULTS_AT_ONCE).map((item) => element("li", {}, toChildren(item))));
      more.hidden = !items.length;
    };
    container.replaceChildren(list, element("p", { class: "pager" }, more));
    more.click();
  }

  async function showResults(container, query) {
    document.querySelector(".finder input").value = query;
    showInParts(container, await lmkb.backend.search(query), lmkb.hitLink);
  }

  async function showLiteral(container, name) {
    document.querySelector("h1").replaceChildren(element("bdi", { class: "name" }, name));
    document.title = document.title.replace("Literal", () => name);
    showInParts(container, [...(await factsOfLiteral(name))], ([subject, predicate]) =>
      element("a", { href: lmkb.backend.pageOf("entity", subject) },
        element("bdi", { class: "name" }, subject), element("bdi", { class: "name muted" }, predicate)));
  }

  addEventListener("DOMContentLoaded", () => {
    const given = new URLSearchParams(location.search);
    const [results, literal] = ["#offline-results", "#offline-literal"].map((id) => document.querySelector(id));
    if (results && given.get("q")?.trim()) showResults(results, given.get("q").trim());
    if (literal && given.has("name")) showLiteral(literal, given.get("name"));
  });
}
