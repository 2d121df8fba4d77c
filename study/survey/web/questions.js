// A page of questions, with the clips that they are about.
"use strict";

/* exported questionPage */

function option(question, form, value, ...label) {
  const checked = form.answers[question.name] === value;
  const input = element("input", { type: "radio", name: question.name, checked });
  input.onchange = () => (form.answers[question.name] = value);
  return element("label", {}, input, ...label);
}

function scale(question, form) {
  const points = question.labels.map((label, index) => {
    const number = element("b", {}, `${index + 1}`);
    return option(question, form, index + 1, number, element("span", {}, label));
  });
  // Narrow screens have room for the ends' words only.
  const ends = [question.labels[0], question.labels[points.length - 1]].map((end) => element("span", {}, end));
  const sparse = question.labels.includes("") || points.length > 7;
  return [
    element("div", { className: sparse ? "scale sparse" : "scale" }, ...points),
    element("div", { className: "ends", ariaHidden: "true" }, ...ends),
  ];
}

function choices(question, form) {
  // A preference is stored as 1 or 2, whatever the videos are called.
  const value = (choice, index) => (question.name === "preference" ? index + 1 : choice);
  const options = question.choices.map((text, index) => option(question, form, value(text, index), text));
  return [element("div", { className: "choices" }, ...options)];
}

function freeText(question, form) {
  const { name, text } = question;
  const box = element("textarea", { name, rows: 3, maxLength: 5000, ariaLabel: text });
  box.value = form.answers[name] ?? "";
  box.oninput = () => (form.answers[name] = box.value.trim());
  return [box];
}

function field(question, form) {
  const build = question.labels.length ? scale : question.choices.length ? choices : freeText;
  const legend = element("legend", {}, question.text, question.required ? "" : ` ${say("optional")}`);
  const reminder = element("p", { className: "problem", hidden: true }, say("unanswered"));
  const node = element("fieldset", { className: "question" }, legend, ...build(question, form), reminder);
  node.oninput = () => (reminder.hidden = true);
  return { node, reminder, isOpen: () => question.required && !form.answers[question.name] };
}

/** Players for `clips`; `onWatched` is called when each has been seen, now or before a reload. */
function stage(clips, form, store, onWatched) {
  const captions = clips.length > 1 ? [say("first_video"), say("second_video")] : [];
  const unseen = () => clips.findIndex((_, index) => !form.plays[index]);
  const carryOn = () => {
    const next = players[unseen()];
    // On a phone the second clip is below the first, and would play out of sight.
    next?.node.scrollIntoView({ block: "nearest" });
    return next ? next.play() : onWatched();
  };
  const players = clips.map(
    (clip, index) =>
      new Player(clip, captions[index], () => {
        form.plays[index] = (form.plays[index] ?? 0) + 1;
        store();
        carryOn();
      }),
  );
  return { node: element("div", { className: "stage" }, ...players.map((player) => player.node)), carryOn };
}

/** Fill `page`, and resolve when its required questions are answered. Every change goes into `form`. */
function questionPage(page, { title, lead, clips = [], questions, form, store }) {
  const fields = questions.map((question) => field(question, form));
  const next = element("button", { type: "submit" }, say("next"));
  const locked = clips.length > 0;
  const answers = element("fieldset", { className: "answers", disabled: locked });
  answers.append(lead ? element("h2", {}, lead) : "", ...fields.map(({ node }) => node), next);
  const status = element("p", { className: "status", role: "status", hidden: !locked }, say("locked"));
  const sheet = element("form", { onchange: store, oninput: store }, status, answers);
  const videos = stage(clips, form, store, () => {
    answers.disabled = false;
    status.textContent = say("unlocked");
  });
  const layout = ["", questions.length > 3 ? "beside" : "above", "above pair"][clips.length];
  page.append(...title, element("div", { className: layout }, locked && videos.node, sheet));
  videos.carryOn();

  const shown = performance.now();
  return new Promise((resolve) => {
    sheet.onsubmit = (event) => {
      event.preventDefault();
      const open = fields.filter(({ isOpen }) => isOpen());
      for (const { reminder } of open) reminder.hidden = false;
      if (answers.disabled || open.length) {
        open[0]?.node.querySelector("input, textarea").focus();
        return;
      }
      Player.pauseAll();
      Object.assign(form, { done: true, seconds: (performance.now() - shown) / 1000 });
      store();
      resolve();
    };
  });
}
