// What happens around Dash Pages: showing that a page is on its way, and where the keyboard goes.
"use strict";

const bibclust = (window.bibclust = {});
window.dash_clientside = window.dash_clientside || {};

(() => {
  let busySince = Date.now();
  let shown = null; // the subject of the page on the screen
  let focused = null;

  const element = (id) => document.getElementById(id);

  // `url` with these values set, or removed if they are empty.
  bibclust.address = (url, values) => {
    const { pathname, searchParams } = new URL(url, location.origin);
    for (const [name, value] of Object.entries(values)) {
      if (value === "") searchParams.delete(name);
      else searchParams.set(name, value);
    }
    return searchParams.size ? `${pathname}?${searchParams}` : pathname;
  };

  // What a link does, for scripts. The page at the present address is drawn again.
  bibclust.go = (url, change = "pushState") => {
    bibclust.wait();
    if (url === location.pathname + location.search) {
      dash_clientside.set_props("edits", { data: Date.now() });
      return bibclust.map.load();
    }
    history[change](null, "", url);
    dispatchEvent(new PopStateEvent("popstate")); // dcc.Location listens for it
  };

  bibclust.wait = () => {
    busySince = Date.now();
    focused = signature(document.activeElement) || focused;
    document.body.dataset.state = "busy";
    element("tip").hidden = true;
  };

  bibclust.ready = () => {
    document.title = [document.querySelector("h1"), document.querySelector(".project")].map((part) => (part ? `${part.textContent} · ` : "")).join("") + "bibclust";
    document.body.dataset.state = "ready";
    bibclust.progress(null);
    if (focused && document.activeElement === document.body) refocus();
    focused = null;
  };

  bibclust.progress = (stage, done, remark = "") => {
    const [title, bar, small] = element("progress").children;
    element("progress").hidden = !stage;
    title.textContent = stage || "";
    small.textContent = remark;
    if (done) bar.value = done;
    else bar.removeAttribute("value");
  };

  // While a page or a download takes long, say what the server is working on. Edits do so themselves.
  const isWaiting = () => document.querySelector("[data-state=busy], [data-download][aria-busy=true]");
  setInterval(async () => {
    if (document.querySelector("[method=post][aria-busy=true]")) return;
    if (!isWaiting()) return (busySince = Date.now()), bibclust.progress(null);
    if (Date.now() - busySince < 1200) return;
    const report = await fetch("/progress").then((reply) => reply.json(), () => null);
    if (!report) bibclust.progress("bibclust is not answering", 0, "Start it again, then reload this page.");
    else if (isWaiting()) bibclust.progress(report.stage || "Working", report.done);
  }, 600);

  // Drawing replaces the control that was used; its successor takes over the keyboard.
  function signature(control) {
    if (!control?.closest("#page") || control.id === "page") return null;
    return [control.tagName, control.name || control.textContent, control.closest(".card")?.querySelector("h2")?.textContent].join();
  }

  function refocus() {
    const controls = [...element("page").querySelectorAll("a, button, input, select, textarea, [role=columnheader]")];
    (controls.find((control) => signature(control) === focused) || element("page")).focus({ preventScroll: true });
  }

  // What makes a page another page, rather than another view of the same one.
  function subject() {
    const query = new URLSearchParams(location.search);
    return [location.pathname, ...["cluster", "paper", "author", "concept", "community", "name", "decision"].map((name) => query.get(name))].join();
  }

  function settle() {
    if (shown && shown !== subject()) {
      scrollTo(0, 0);
      element("page").focus({ preventScroll: true });
    }
    shown = subject();
    for (const panel of document.querySelectorAll(".pop-up[open]")) panel.open = false;
    if (bibclust.map.isShown()) bibclust.map.load();
    else bibclust.ready();
  }

  dash_clientside.pages = {
    moved() {
      bibclust.wait();
      bibclust.map.load();
    },
    async drawn(edition) {
      await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
      settle();
      return bibclust.map.isShown() && edition;
    },
  };

  document.addEventListener("click", (event) => {
    if (!event.target.closest(".skip")) return;
    event.preventDefault();
    element("page").focus();
  });
})();
