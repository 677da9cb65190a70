// Light or dark: the system's choice until the reader makes their own.
// This runs before the page is drawn, so that it never flashes in the other colours.
"use strict";
{
  const root = document.documentElement;
  const storage = (use) => {
    try {
      return use(localStorage);
    } catch {
      return null; // Browsers may deny storage, as to pages from disk.
    }
  };
  const chosen = storage((store) => store.getItem("lmkb-theme"));
  if (chosen) root.dataset.theme = chosen;

  addEventListener("click", (event) => {
    if (!event.target.closest("#theme")) return;
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    root.dataset.theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
    storage((store) => store.setItem("lmkb-theme", root.dataset.theme));
  });
}
