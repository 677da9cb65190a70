// The SPARQL editor's shortcut, and its sign of work.
"use strict";
{
  const form = document.querySelector(".editor");
  const button = form.querySelector("button");

  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  });
  form.addEventListener("submit", () => (button.textContent = "Running…"));
  addEventListener("pageshow", () => (button.textContent = "Run"));
}
