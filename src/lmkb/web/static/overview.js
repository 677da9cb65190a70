// Keeps the overview current while a crawl runs, and notices when one is resumed.
"use strict";
{
  const main = document.querySelector("main");
  const pause = () => (main.querySelector("[data-ending=running]") ? 1500 : 5000);

  async function refresh() {
    const began = performance.now();
    const fresh = document.hidden ? null : await lmkb.mainOf(location.href).catch(() => null);
    if (fresh && fresh.innerHTML !== main.innerHTML) {
      const focused = [...main.querySelectorAll("a")].indexOf(document.activeElement);
      main.replaceChildren(...fresh.childNodes);
      main.querySelectorAll("a")[focused]?.focus({ preventScroll: true });
    }
    // A large run takes longer to count, and the crawl should keep most of the machine.
    setTimeout(refresh, Math.max(pause(), 5 * (performance.now() - began)));
  }

  setTimeout(refresh, pause());
}
