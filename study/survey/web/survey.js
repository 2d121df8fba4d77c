// The survey's jsPsych timeline: consent, loading, instructions, the clips, saving.
"use strict";

/** A trial that hands its display to `show` and ends when that resolves. */
class PagePlugin {
  static info = {
    name: "mien-page",
    version: "1.0.0",
    parameters: { show: { type: jsPsychModule.ParameterType.FUNCTION, default: undefined } },
    data: {},
  };

  async trial(display, { show }, onLoad) {
    display.replaceChildren();
    const done = show(display);
    window.scrollTo(0, 0);
    // Keyboards and screen readers start each page at its top.
    display.querySelector("h1")?.focus({ preventScroll: true });
    onLoad();
    await done;
    return {};
  }
}

function consentPage(page) {
  return new Promise((resolve) => {
    const decline = () => page.replaceChildren(heading(PLAN.title), element("p", {}, say("declined")));
    const actions = [button(say("agree"), resolve), button(say("decline"), decline, "quiet")];
    page.append(heading(PLAN.title), ...paragraphs(PLAN.consent));
    page.append(element("p", { className: "actions" }, ...actions));
  });
}

/** Show progress until `work` succeeds; after a failure the participant can try again. */
async function loadingPage(page, work) {
  for (;;) {
    const bar = element("progress", { ariaLabel: say("loading") });
    page.replaceChildren(heading(say("loading")), bar);
    try {
      return await work((share) => (bar.value = share));
    } catch (error) {
      const problem = element("p", { className: "problem", role: "alert" }, say("load_failed"));
      problem.append(` (${error.message})`);
      await new Promise((resolve) => page.append(problem, button(say("retry"), resolve)));
    }
  }
}

function withTarget(text, session) {
  return text.replaceAll("{target}", () => PLAN.targets[session.state.target] ?? "{target}");
}

function instructionsPage(page, session) {
  return new Promise((resolve) => {
    const text = paragraphs(withTarget(PLAN.instructions, session));
    page.append(heading(say("instructions")), ...text, button(say("next"), resolve));
  });
}

function aboutYouPage(page, session, when) {
  return questionPage(page, {
    title: [heading(say("about_you"))],
    lead: when === "start" && PLAN.self_tipi ? say("myself") : "",
    questions: PLAN.questions[when],
    form: session.form(when),
    store: () => session.store(),
  });
}

function clipPage(page, session, index) {
  const { pages } = session.state;
  const { clips, attention } = pages[index];
  const questions = PLAN.questions.clip.map((each) => ({ ...each, text: withTarget(each.text, session) }));
  if (attention) {
    const labels = PLAN.task === "tipi" ? questions[0].labels : Array(7).fill("");
    const text = say("attention", { number: attention });
    const check = { name: "attention_given", text, labels, choices: [], required: true };
    questions.splice(Math.ceil(questions.length / 2), 0, check);
  }
  const progress = say("progress", { page: index + 1, pages: pages.length });
  return questionPage(page, {
    title: [heading(progress, "count"), element("progress", { value: index / pages.length, ariaHidden: "true" })],
    lead: ["tipi", "own"].includes(PLAN.task) ? withTarget(PLAN.prompt, session) : "",
    clips,
    questions,
    form: session.form(index),
    store: () => session.store(),
  });
}

function timeline(jsPsych, host, session) {
  const isOpen = (name) => !session.form(name).done;
  const nextPage = () => session.state.pages.findIndex((_, index) => isOpen(index));
  const step = (isDue, show) => ({ timeline: [{ type: PagePlugin, show }], conditional_function: isDue });
  const aboutYou = (when) =>
    step(() => PLAN.questions[when].length > 0 && isOpen(when), (page) => aboutYouPage(page, session, when));
  const prepare = async (onProgress) => {
    if (!session.state) {
      const given = /^\d{1,9}$/.test(session.query.slot);
      session.begin(given ? Number(session.query.slot) : await host.slot(), jsPsych.randomization);
    }
    const ahead = session.state.pages.filter((_, index) => isOpen(index));
    await preload(ahead.flatMap(({ clips }) => clips), onProgress);
  };
  return [
    step(() => !session.state, consentPage),
    step(() => true, (page) => loadingPage(page, prepare)),
    aboutYou("start"),
    step(() => nextPage() === 0 && !session.form(0).plays.length, (page) => instructionsPage(page, session)),
    {
      ...step(() => nextPage() >= 0, (page) => clipPage(page, session, nextPage())),
      loop_function: () => nextPage() >= 0,
    },
    aboutYou("end"),
  ];
}

async function main() {
  document.title = PLAN.title;
  document.documentElement.lang = PLAN.language;
  const host = await openHost();
  const session = new Session(host.query, host.run);
  if (!session.groups.length) throw new Error("This link names an experiment that the study does not have.");
  const banner = document.getElementById("banner");
  banner.hidden = !session.status;
  banner.textContent = `These answers are marked as ${session.status} data.`;
  const jsPsych = initJsPsych({ display_element: "survey", override_safe_mode: true });
  await jsPsych.run(timeline(jsPsych, host, session));
  jsPsych.getDisplayElement().replaceChildren();
  await lastPage(jsPsych.getDisplayElement(), host, session);
}

main().catch((error) => {
  const problem = element("p", { className: "problem", role: "alert" }, error.message);
  document.getElementById("survey").replaceChildren(problem);
});
