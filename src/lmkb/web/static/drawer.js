// Shows where a fact came from beside the page, so that the reader keeps their place.
"use strict";
{
  const drawer = document.querySelector("#drawer");

  /** Scroll a long reply to the words of the fact. */
  function showMark(container) {
    const mark = container.querySelector("pre mark");
    if (mark) mark.parentElement.scrollTop = mark.offsetTop - 80;
  }

  addEventListener("click", async (event) => {
    const link = event.target.closest("a[data-drawer]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    try {
      const main = await lmkb.mainOf(link.href);
      drawer.querySelector(".drawer-body").replaceChildren(...main.children);
    } catch {
      return location.assign(link.href);
    }
    drawer.querySelector("form a").href = link.href;
    if (!drawer.open) drawer.showModal();
    drawer.scrollTop = 0;
    showMark(drawer);
  });

  drawer.addEventListener("click", (event) => {
    if (event.target === drawer && event.offsetX < 0) drawer.close();
  });

  showMark(document);
}
