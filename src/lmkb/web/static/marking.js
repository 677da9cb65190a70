// Marking a sample from the keyboard. Each key presses the control that names it in `data-key`.
"use strict";
{
  /** Show another fact of the sample without loading the page again. */
  async function show(address) {
    const main = document.querySelector("main");
    main.replaceChildren(...(await lmkb.mainOf(address)).children);
    history.replaceState(null, "", address);
    main.focus({ preventScroll: true });
    main.querySelector("#marking, #finished")?.scrollIntoView({ block: "nearest" });
  }

  lmkb.afterEdit.mark = ({ next }) => show(lmkb.backend.address("audit", next ? { at: next } : {}));

  addEventListener("click", (event) => {
    const link = event.target.closest("a[data-step]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    lmkb.alone(() => show(link.href));
  });

  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target.matches("input")) {
      const isDone = event.target.name === "note" && ["Enter", "Escape"].includes(event.key);
      return isDone && !event.isComposing && event.target.blur();
    }
    // A keyboard for another script has no "t", but has a key in its place.
    const isOtherScript = /^\p{L}$/u.test(event.key) && !/\p{Script=Latin}/u.test(event.key);
    const key = (isOtherScript ? event.code.replace("Key", "") : event.key).toLowerCase();
    const control = document.querySelector(`[data-key~="${CSS.escape(key)}"]`);
    if (!control) return;
    event.preventDefault();
    if (control.matches("input")) control.focus();
    else if (!event.repeat) control.click(); // A key that is held down would mark facts unseen.
  });
}
