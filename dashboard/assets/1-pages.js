// Navigation. The address holds the whole view, so a link, a query form and Back all end in `show`.
"use strict";

const bibclust = (window.bibclust = {});
window.dash_clientside = window.dash_clientside || {};

(() => {
  let request = 0;
  let shown = null; // the address that is on the screen
  let focused = null;
  let timer = null;

  const here = () => location.pathname + location.search;
  const element = (id) => document.getElementById(id);

  // What makes a page another page, rather than another view of the same one.
  const subject = (url) => {
    const { pathname, searchParams } = new URL(url, location.origin);
    return [pathname, ...["cluster", "paper", "author", "concept", "community", "name"].map((n) => searchParams.get(n))].join();
  };

  bibclust.go = (url, { redraw = false } = {}) => {
    if (url !== here()) history.pushState(null, "", url);
    show(redraw);
  };

  function show(redraw) {
    focused = signature(document.activeElement);
    if (!redraw && location.pathname === "/map" && bibclust.map.isShown()) return bibclust.map.load();
    bibclust.wait();
    dash_clientside.set_props("address", { data: { url: here(), request: ++request } });
  }

  // Marks the page as busy, and if that lasts, says what the server is working on.
  bibclust.wait = () => {
    document.body.dataset.state = "busy";
    element("tip").hidden = true;
    clearInterval(timer);
    timer = setInterval(async () => {
      const report = await fetch("/progress").then((reply) => reply.json(), () => null);
      if (!timer) return;
      if (!report) bibclust.progress("bibclust is not answering", 0, "Start it again, then reload this page.");
      else bibclust.progress(report.stage || "Working", report.done);
    }, 1200);
  };

  bibclust.ready = () => {
    clearInterval(timer);
    timer = null;
    bibclust.progress(null);
    document.body.dataset.state = "ready";
    if (focused && document.activeElement === document.body) refocus();
  };

  bibclust.progress = (stage, done, remark = "") => {
    const [title, bar, small] = element("progress").children;
    element("progress").hidden = !stage;
    title.textContent = stage || "";
    small.textContent = remark;
    if (done) bar.value = done;
    else bar.removeAttribute("value");
  };

  // Drawing replaces the control that was used; its successor takes over the keyboard.
  function signature(control) {
    if (!control?.closest("#page") || control.id === "page") return null;
    return [control.tagName, control.name || control.textContent, control.closest("[data-table]")?.dataset.table].join();
  }

  function refocus() {
    const controls = [...element("page").querySelectorAll("a, button, input, select, textarea")];
    (controls.find((control) => signature(control) === focused) || element("page")).focus({ preventScroll: true });
  }

  function settle({ url, project }) {
    document.title = [document.querySelector("h1")?.textContent, project, "bibclust"].filter(Boolean).join(" · ");
    if (shown && subject(shown) !== subject(url)) {
      scrollTo(0, 0);
      element("page").focus({ preventScroll: true });
    }
    if (shown !== url) for (const panel of document.querySelectorAll(".pop-up[open]")) panel.open = false;
    shown = url;
    if (bibclust.map.isShown()) bibclust.map.load();
    else bibclust.ready();
  }

  dash_clientside.pages = {
    drawn(data) {
      if (!data) show(true);
      else if (data.request === request) requestAnimationFrame(() => setTimeout(() => settle(data)));
    },
  };

  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='/']:not([download])");
    if (link && !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey)) {
      event.preventDefault();
      const url = link.getAttribute("href");
      bibclust.go(link.classList.contains("in-place") || link.closest(".in-place") ? bibclust.map.inPlace(url) : url);
    }
    if (event.target.closest(".skip")) {
      event.preventDefault();
      element("page").focus();
    }
  });
  addEventListener("popstate", () => show(false));
})();
