// The SPARQL editor's shortcut, its sign of work, and the way to a mistake.
"use strict";
{
  const form = document.querySelector(".editor");
  const button = form.querySelector("button");

  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  });
  form.addEventListener("submit", () => (button.textContent = "Running…"));
  addEventListener("pageshow", () => (button.textContent = "Run"));

  const mistake = document.querySelector(".alert pre")?.dataset;
  if (mistake) {
    const text = form.querySelector("textarea");
    const lines = text.value.split("\n").slice(0, mistake.line);
    const characters = [...lines.pop()]; // The server counts these, and a selection counts UTF-16.
    const offset = (column) => [...lines, characters.slice(0, column).join("")].join("\n").length;
    text.setSelectionRange(offset(mistake.start), offset(mistake.end));
    // On a phone, focus would raise the keyboard over the message.
    if (matchMedia("(hover: hover)").matches) text.focus();
  }
}
