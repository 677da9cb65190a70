// Sends the changes of `serve --edit`, and says what each did, with a way to undo it.
"use strict";
{
  const { element, counted } = lmkb;
  const notice = document.querySelector("#notice");
  const home = document.body.dataset.home;
  const KEPT = "lmkb-notice"; // A notice waits here while the page loads again.
  const MOST_NAMED = 3;
  const LOST = "The explorer does not answer: start it again, and load this page.";

  /** Show sentences, warnings, and a button for the correction `undo`. */
  function announce({ lines = [], warnings = [], undo, isError = false }) {
    const close = element("button", { class: "icon-button", "aria-label": "Dismiss" }, "×");
    close.addEventListener("click", () => notice.replaceChildren());
    const text = element(
      "div",
      {},
      ...lines.map((line) => element("p", { class: isError ? "refusal" : "" }, line)),
      ...warnings.map((line) => element("p", { class: "warning" }, line)),
    );
    const fields = JSON.stringify(undo);
    const again = { class: "button", "data-edit": "correct", "data-fields": fields };
    // An open drawer covers the page, and makes it inert.
    (document.querySelector("#drawer[open]") ?? document.body).append(notice);
    notice.replaceChildren(text, ...(undo ? [element("button", again, "Undo")] : []), close);
  }

  const namesOf = ({ action, subject, predicate, object }) =>
    action === "ban" ? subject : [subject, predicate, object];

  /** The fields that make, or with `undo` take back, these corrections. */
  function fieldsOf(corrections, undo) {
    const fields = { add: [], remove: [], ban: [], undo, note: undo ? null : corrections[0].note };
    for (const each of corrections) fields[each.action].push(namesOf(each));
    return fields;
  }

  function sentences(corrections, verbs) {
    if (corrections.length > MOST_NAMED) return [`${verbs.many} ${corrections.length} corrections.`];
    return corrections.map((each) => `${verbs[each.action]} “${[namesOf(each)].flat().join(" · ")}”.`);
  }

  function amount(verb, facts, entities) {
    const named = ` and ${entities.toLocaleString("en")} ${entities === 1 ? "entity" : "entities"}`;
    return facts || entities ? [`${verb}: ${counted(facts, "fact")}${entities ? named : ""}.`] : [];
  }

  const percent = (share) => `${(100 * share).toFixed(1)}%`;

  /** For each action, the notice of its result. */
  const NOTICES = {
    draw: () => null,
    redraw: ({ earlier }) => ({ lines: [`The earlier sheet is now ${earlier}.`] }),

    calibrate: ({ labels, calibration: { precision, precision_interval: interval } }) => ({
      lines: [
        `Calibrated on ${counted(labels, "label")}: each score is now the chance that its fact is true.`,
        `The run’s precision is ${percent(precision)} (95% interval ${interval.map(percent).join(" to ")}).`,
      ],
    }),

    correct({ made, undone, ...change }) {
      if (!made.length && !undone.length) return { lines: ["The run has this correction already."] };
      const undid = (kind) => `Undid the ${kind} of`;
      return {
        lines: [
          ...sentences(undone, { add: undid("addition"), remove: undid("removal"), ban: undid("ban"), many: "Undid" }),
          ...sentences(made, { add: "Added", remove: "Removed", ban: "Banned", many: "Made" }),
          ...amount("Taken out", change.facts_out, change.entities_out),
          ...amount("Put in", change.facts_in, change.entities_in),
        ],
        warnings: made.length && "hasSample" in notice.dataset
          ? ["Your sample, and any promise of precision, hold only for the run as it was drawn."]
          : [],
        // To make again what a correction replaced takes that correction back.
        undo: undone.length ? fieldsOf(undone, false) : fieldsOf(made, true),
      };
    },
  };

  /** A control's own fields, with what is typed into its form. */
  function fieldsFor(control) {
    const typed = control.form ? Object.fromEntries(new FormData(control.form)) : {};
    const { subject, predicate, object, ...rest } = { ...typed, ...JSON.parse(control.dataset.fields) };
    return predicate === undefined ? rest : { ...rest, add: [[subject, predicate, object]] };
  }

  /** Where to go on from a page whose subject has left the run. */
  function pageAfter(control) {
    const { leaves } = control.dataset;
    const isGone = leaves === "" || leaves === location.pathname + location.search;
    return isGone ? `${home}corrections` : null;
  }

  /** For each action, what follows it. By default the page loads again, and shows the notice. */
  lmkb.afterEdit = {};

  async function edit(control) {
    const action = control.dataset.edit;
    const response = await fetch(`${home}edit/${action}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(fieldsFor(control)),
    });
    const { result, warnings, error } = await response.json();
    if (error) return announce({ lines: [error], isError: true });
    notice.replaceChildren();
    if (action in lmkb.afterEdit) return lmkb.afterEdit[action](result);
    const said = NOTICES[action](result);
    if (said) {
      said.warnings = [...warnings, ...(said.warnings ?? [])];
      sessionStorage.setItem(KEPT, JSON.stringify(said));
    }
    const next = pageAfter(control);
    next ? location.assign(next) : location.reload();
    await new Promise((resolve) => addEventListener("pageshow", resolve)); // Stay busy till then.
  }

  /** Do one thing at a time, so that a key never lands on a fact that is not on show yet. */
  lmkb.alone = async (work) => {
    if (document.body.ariaBusy) return;
    document.body.ariaBusy = "true";
    try {
      await work();
    } catch {
      announce({ lines: [LOST], isError: true });
    } finally {
      document.body.ariaBusy = null;
    }
  };

  addEventListener("click", (event) => {
    const control = event.target.closest("[data-edit]");
    if (!control) return;
    event.preventDefault();
    if (control.form?.reportValidity() ?? true) lmkb.alone(() => edit(control));
  });

  document.querySelector("#drawer").addEventListener("close", () => document.body.append(notice));

  if (KEPT in sessionStorage) {
    announce(JSON.parse(sessionStorage.getItem(KEPT)));
    sessionStorage.removeItem(KEPT);
  }
}
