// Keeps the overview current while a crawl runs, and says so when it no longer can.
"use strict";
{
  const PATIENCE_MS = 30_000;
  const main = document.querySelector("main");
  const pause = () => (main.querySelector("[data-ending=running]") ? 1500 : 5000);
  let heard = new Date();

  function show(fresh) {
    heard = new Date();
    if (fresh.innerHTML === main.innerHTML) return;
    const focused = [...main.querySelectorAll("a")].indexOf(document.activeElement);
    main.replaceChildren(...fresh.childNodes);
    main.querySelectorAll("a")[focused]?.focus({ preventScroll: true });
  }

  /** The next answer replaces all this, since the page then differs from it. */
  function showLost() {
    if (main.querySelector(".lost")) return;
    const badge = main.querySelector(".badge.running");
    if (badge) Object.assign(badge, { className: "badge interrupted", textContent: "Not connected" });
    main.prepend(lmkb.element(
      "p", { class: "alert mild lost", role: "alert" },
      `The connection is lost, so this is the run as it was at ${heard.toLocaleTimeString()}. `,
      "The page catches up once lmkb serve answers again.",
    ));
  }

  async function refresh() {
    const began = performance.now();
    let took = 0;
    if (!document.hidden) {
      try {
        show(await lmkb.mainOf(location.href, { signal: AbortSignal.timeout(PATIENCE_MS) }));
        took = performance.now() - began;
      } catch {
        showLost();
      }
    }
    // A large run takes longer to count, and the crawl should keep most of the machine.
    setTimeout(refresh, Math.max(pause(), 5 * took));
  }

  setTimeout(refresh, pause());
}
