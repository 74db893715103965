// Runs inside a gr.HTML, which supplies `element`, `props`, `watch` and `trigger`.
// A control's `data-action` names a method of the view. Its arguments are `data-fields` and,
// for a form, the form's fields.

const panel = element.querySelector(".panel");
const all = (selector) => [...panel.querySelectorAll(selector)];
const byKey = (key) => panel.querySelector(`[data-key="${CSS.escape(key)}"]`);
const isTyped = (field) => field.value !== field.defaultValue;

function send(control, more = {}) {
  const fields = { ...JSON.parse(control.dataset.fields ?? "{}"), ...more };
  trigger("action", { action: control.dataset.action, fields });
}

// Swaps in the server's markup, and keeps what only the browser knows.
function render() {
  const focused = panel.contains(document.activeElement) ? document.activeElement : null;
  const open = all("details[open][data-key]").map((details) => details.dataset.key);
  const scrolled = all(".scrolls").map((box) => [box.dataset.key, box.scrollTop]);
  const typed = all("textarea[data-key], input[data-key]").filter(isTyped);
  const charts = new Map(all(".chart").map((chart) => [chart.dataset.figure, chart]));
  const wasSelected = panel.querySelector(".scrolls [aria-current]")?.dataset.key;

  panel.innerHTML = props.value ?? "";

  for (const key of open) byKey(key)?.setAttribute("open", "");
  for (const [key, top] of scrolled) if (byKey(key)) byKey(key).scrollTop = top;
  for (const old of typed) {
    const field = byKey(old.dataset.key);
    const wasAccepted = old.sent && !panel.querySelector("[role=alert]");
    if (field?.defaultValue === old.defaultValue && !wasAccepted) field.value = old.value;
  }
  for (const chart of all(".chart")) {
    const drawn = charts.get(chart.dataset.figure);
    if (charts.delete(chart.dataset.figure)) chart.replaceWith(drawn);
  }
  for (const chart of charts.values()) {
    chart.watcher?.disconnect();
    window.Plotly?.purge(chart);
  }
  const field = focused?.dataset.key && byKey(focused.dataset.key);
  field?.focus({ preventScroll: true });
  if (field?.setSelectionRange) field.setSelectionRange(focused.selectionStart, focused.selectionEnd);
  const selected = panel.querySelector(".scrolls [aria-current]");
  if (selected && selected.dataset.key !== wasSelected) scrollTo(selected);
  subtextDraw(panel);
}

function scrollTo(item) {
  const box = item.closest(".scrolls");
  const [inner, outer] = [item.getBoundingClientRect(), box.getBoundingClientRect()];
  if (inner.bottom > outer.bottom) box.scrollTop += inner.bottom - outer.bottom + 6;
  if (inner.top < outer.top) box.scrollTop += inner.top - outer.top - 6;
}

panel.addEventListener("click", ({ target }) => {
  const button = target.closest("button[data-action]");
  if (button) send(button);
});
panel.addEventListener("point", ({ target, detail }) => {
  if (target.dataset.action && detail !== undefined) send(target, { index: detail });
});
panel.addEventListener("submit", (event) => {
  event.preventDefault();
  for (const field of event.target.elements) field.sent = true;
  send(event.target, Object.fromEntries(new FormData(event.target)));
});
panel.addEventListener("change", ({ target }) => {
  if (target.isConnected && target.matches(".live, .live *")) target.form.requestSubmit();
});
panel.addEventListener("input", ({ target }) => target.form?.classList.add("changed"));
panel.addEventListener("keydown", (event) => {
  const submits = event.key === "Enter" && !event.shiftKey && !event.isComposing;
  if (submits && event.target.matches("textarea")) {
    event.preventDefault();
    event.target.form.requestSubmit();
  }
});

new MutationObserver(() => subtextDraw(panel)).observe(document.body, { attributeFilter: ["class"] });
watch("value", render);
render();
