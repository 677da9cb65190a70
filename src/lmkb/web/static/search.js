// Suggestions under the search box, as the reader types.
"use strict";
{
  const SHOWN = 9;
  const { element, backend } = lmkb;
  const form = document.querySelector(".finder");
  const input = form.querySelector("input");
  const list = form.querySelector("[role=listbox]");
  // On the graph and comparison pages, choosing an entity keeps the reader there.
  const stay = ["graph", "compare"].find((page) => document.body.matches(`.page-${page}`));
  // The comparison is of all runs, and so is its search.
  const allRuns = stay === "compare" || new URLSearchParams(location.search).get("runs") === "all";
  if (allRuns) form.append(element("input", { type: "hidden", name: "runs", value: "all" }));
  const entityPage = allRuns ? "compare" : stay;
  let active = -1;
  let searching = Promise.resolve();
  let shownFor = null;

  const options = () => [...list.querySelectorAll("[role=option]")];

  /** A link to what was found. The static site's page of results uses it too. */
  lmkb.hitLink = ({ name, kind, alias, facts, description, run }) => {
    const label = element("span", {}, element("bdi", { class: "name" }, name));
    if (alias) label.append(" ", element("span", { class: "muted" }, "also ", element("bdi", {}, alias)));
    if (description) label.append(element("small", { class: "description" }, element("bdi", {}, description)));
    const size = lmkb.counted(facts, kind === "class" ? "member" : "fact");
    const holder = allRuns ? run : null;
    const href = entityPage && kind === "entity"
      ? backend.address(entityPage, { name }, holder)
      : backend.pageOf(kind, name, holder);
    return element("a", { href }, label, element("span", { class: "count" }, `${kind} · ${size}`));
  };

  function option(hit, index) {
    const link = lmkb.hitLink(hit);
    Object.assign(link, { id: `suggestion-${index}`, role: "option", tabIndex: -1 });
    return element("li", { role: "presentation" }, link);
  }

  function reveal(open) {
    list.hidden = !open;
    input.ariaExpanded = open;
    if (!open) activate(-1);
  }

  function activate(index) {
    active = index;
    options().forEach((each, position) => (each.ariaSelected = position === index));
    input.setAttribute("aria-activedescendant", options()[index]?.id ?? "");
    options()[index]?.scrollIntoView({ block: "nearest" });
  }

  async function suggest() {
    const query = input.value.trim();
    if (query === shownFor) return;
    const hits = query ? await backend.search(query, allRuns).catch(() => null) : [];
    const nothing = hits ? "Nothing found" : "The server does not answer";
    const chosen = options()[active]?.href; // A late answer must not undo the reader's choice.
    list.replaceChildren(...(hits ?? []).slice(0, SHOWN).map(option));
    if (!hits?.length) list.append(element("li", { class: "nothing" }, nothing));
    shownFor = hits ? query : null;
    activate(options().findIndex((each) => each.href === chosen));
    reveal(Boolean(query) && document.activeElement === input);
  }

  // One search at a time, each for the latest text: fast typing skips those in between.
  input.addEventListener("input", () => {
    activate(-1);
    searching = searching.then(suggest);
  });
  input.addEventListener("focus", () => reveal(Boolean(shownFor)));
  input.addEventListener("blur", () => reveal(false));
  list.addEventListener("mousedown", (event) => event.preventDefault());

  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const count = options().length;
    if (step && count) {
      reveal(true);
      activate(active < 0 && step < 0 ? count - 1 : (active + step + count) % count);
    } else if (event.key === "Enter" && active >= 0) {
      options()[active].click();
    } else if (event.key === "Escape") {
      list.hidden ? input.blur() : reveal(false);
    } else {
      return;
    }
    event.preventDefault();
  });

  addEventListener("keydown", (event) => {
    const typing = event.target.closest("input[type=search], textarea");
    if (event.key === "/" && !typing && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      input.focus();
      input.select();
    }
  });
}
