// Forms: the controls of components/forms.py, and sending them without leaving the page.
"use strict";

bibclust.Control = ({ attributes, options }) => {
  const { type, ...rest } = attributes;
  const key = JSON.stringify(attributes); // a new default makes a new element
  if (type === "textarea") return React.createElement("textarea", { key, ...rest });
  if (!options) return React.createElement("input", { key, ...attributes });
  const choices = options.map(([value, text]) => React.createElement("option", { key: value, value }, text));
  return React.createElement("select", { key, ...rest }, choices);
};

(() => {
  const LOST = { error: "bibclust is not answering. Start it again, then reload this page." };
  const sizeOf = (files) => [...files].reduce((sum, file) => sum + file.size, 0);

  function post(form, values) {
    return new Promise((resolve) => {
      const call = new XMLHttpRequest();
      call.open("POST", form.getAttribute("action"));
      call.responseType = "json";
      if (sizeOf(values.getAll("files")) > 5e6) {
        call.upload.onprogress = ({ loaded, total }) => bibclust.progress("Uploading", loaded / total);
      }
      call.onloadend = () => resolve(call.response || LOST);
      call.send(values);
    });
  }

  async function act(form, values) {
    const picker = form.querySelector("input[type=file]");
    if (picker && sizeOf([...values.values()].filter((value) => value instanceof File)) > picker.dataset.limit) {
      return { error: "These files are over the limit of one upload. Import some, then add the rest." };
    }
    let report = await post(form, values);
    while (report.ticket) {
      bibclust.progress(report.stage || "Working", report.done, "This goes on even if you close the tab.");
      report = await fetch(`/progress?ticket=${report.ticket}`).then((reply) => reply.json(), () => LOST);
    }
    return report;
  }

  document.addEventListener("submit", async (event) => {
    event.preventDefault();
    const form = event.target;
    const values = new FormData(form, event.submitter);
    if (form.method === "get") {
      const url = bibclust.address(form.getAttribute("action"), Object.fromEntries(values));
      if (!form.dataset.download) return bibclust.go(url);
      return dash_clientside.set_props({ download: form.dataset.download, part: "request" }, { data: { url, time: Date.now() } });
    }
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    bibclust.wait();
    const report = await act(form, values);
    form.ariaBusy = null;
    form.querySelector(".problem").textContent = report.error || "";
    if (report.error && !form.isConnected) alert(report.error); // the reader has moved on
    if (!report.go) return bibclust.ready();
    form.closest("details")?.removeAttribute("open");
    form.reset();
    bibclust.go(report.go);
  });

  document.addEventListener("change", ({ target }) => {
    if (target.type !== "file") return;
    const names = [...target.files].map((file) => file.name);
    const more = names.length > 4 ? ` and ${names.length - 4} more` : "";
    target.closest(".drop").querySelector("output").value = names.slice(0, 4).join(", ") + more;
  });

  document.addEventListener("keydown", (event) => {
    const { target, key } = event;
    if (key === "Enter" && target.tagName === "TEXTAREA" && !event.shiftKey && !event.isComposing) {
      event.preventDefault();
      target.form.requestSubmit();
    }
    if (key === "Escape") target.closest(".pop-up")?.removeAttribute("open");
  });

  document.addEventListener("click", ({ target }) => {
    for (const panel of document.querySelectorAll(".pop-up[open]")) panel.open = panel.contains(target);
  });

  // A file dropped beside a drop zone would otherwise replace the page.
  for (const name of ["dragover", "drop"]) {
    document.addEventListener(name, (event) => {
      if (event.dataTransfer.types.includes("Files") && event.target.type !== "file") event.preventDefault();
    });
  }
})();
