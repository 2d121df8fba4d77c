// Where answers go. Each host gives the link's parameters, a slot number, a way to save and a way to leave.
"use strict";

/* exported openHost, lastPage */

async function post(url, body) {
  const abort = new AbortController();
  setTimeout(() => abort.abort(), 30000);
  const headers = { "Content-Type": "application/json" };
  const reply = await fetch(url, { method: "POST", headers, body: JSON.stringify(body), signal: abort.signal });
  if (!reply.ok) throw new Error(`HTTP ${reply.status}`);
  return reply;
}

function download(session) {
  // The byte order mark makes Excel read the file as UTF-8.
  const href = URL.createObjectURL(new Blob(["\ufeff", session.csv()], { type: "text/csv" }));
  element("a", { href, download: session.filename }).click();
}

function randomSlot() {
  return Math.floor(Math.random() * 1e9);
}

function webHost(url, fields) {
  return {
    query: Object.fromEntries(new URLSearchParams(location.search)),
    slot: randomSlot,
    save: url && ((session) => post(url, { ...fields, filename: session.filename, data: session.csv() })),
    leave: () => PLAN.completion && location.assign(PLAN.completion),
  };
}

function pilotHost() {
  return { ...webHost("pilot/save", {}), slot: async () => (await post("pilot/slot", {})).json(), leave() {} };
}

async function jatosHost() {
  await new Promise((onload, reject) => {
    const onerror = () => reject(new Error("This survey saves to JATOS, so it must be started from JATOS."));
    document.head.append(element("script", { src: "jatos.js", onload, onerror }));
  });
  await new Promise((resolve) => jatos.onLoad(resolve));
  return {
    query: jatos.urlQueryParameters,
    run: jatos.studyResultId,
    async slot() {
      const counter = `mien_slot${jatos.urlQueryParameters.experiment ?? ""}`;
      // The batch session refuses a write when someone else wrote first.
      for (let attempt = 0; attempt < 5; attempt++) {
        try {
          const slot = jatos.batchSession.get(counter) ?? 0;
          await jatos.batchSession.set(counter, slot + 1);
          return slot;
        } catch {
          await pause(Math.random());
        }
      }
      return randomSlot();
    },
    save: (session) => jatos.submitResultData(session.csv()),
    leave: () => (PLAN.completion ? jatos.endStudyAndRedirect(PLAN.completion) : jatos.endStudy()),
  };
}

function openHost() {
  if (PLAN.pilot) return pilotHost();
  if (PLAN.save === "jatos") return jatosHost();
  return webHost(PLAN.save === "download" ? null : PLAN.save, PLAN.save_fields);
}

/** Resolve only once the host has the answers. Failures are shown, and tried again ever more slowly. */
async function saveUntilDone(page, host, session) {
  const problem = element("p", { className: "problem", role: "alert" });
  const retry = button(say("retry"));
  const actions = element("p", { className: "actions", hidden: true }, retry);
  actions.append(button(say("download"), () => download(session), "quiet"));
  page.append(heading(say("saving")), problem, actions);
  window.onbeforeunload = (event) => event.preventDefault();
  for (let attempt = 1; !session.state.saved; attempt++) {
    try {
      await host.save(session);
      session.state.saved = true;
      session.store();
    } catch (error) {
      problem.textContent = `${say("save_failed")} (${attempt}: ${error?.message ?? error})`;
      actions.hidden = false;
      await Promise.race([pause(Math.min(2 ** (attempt - 1), 30)), new Promise((go) => (retry.onclick = go))]);
    }
  }
  window.onbeforeunload = null;
}

async function lastPage(page, host, session) {
  const actions = element("p", { className: "actions" });
  if (host.save) {
    await saveUntilDone(page, host, session);
  } else {
    download(session);
    actions.append(button(say("download"), () => download(session), "quiet"));
  }
  if (PLAN.pilot) {
    const again = () => {
      session.forget();
      location.reload();
    };
    actions.append(button("Start the next participant", again, "quiet"));
  } else if (PLAN.completion) {
    actions.append(button(say("finish"), host.leave));
  }
  const outcome = element("p", { id: "outcome" }, say(host.save ? "saved" : "downloaded"));
  page.replaceChildren(heading(say("thanks")), outcome, actions);
  page.querySelector("h1").focus();
  // A page cannot tell whether a download arrived, so then the participant says when to leave.
  if (host.save) host.leave();
}
