// One participant's group, order and answers, kept in the browser so that a reload loses nothing.
"use strict";

/* exported Session */

class Session {
  /** `query` holds the link's parameters; `run` tells apart the runs of one link, where the host can. */
  constructor(query, run = "") {
    this.query = query;
    // Prolific's preview leaves its placeholder, {{%PROLIFIC_PID%}}, in the link.
    const id = query.PROLIFIC_PID || query.participant || "";
    this.participant = id.includes("{{") ? "" : id;
    this.key = ["mien", PLAN.id, PLAN.pilot, this.participant, query.experiment, query.slot, run].join(":");
    try {
      this.state = JSON.parse(localStorage.getItem(this.key));
    } catch {
      this.state = null; // storage is switched off; the survey works, but a reload starts it again
    }
  }

  /** The groups that the link allows. */
  get groups() {
    return PLAN.groups.filter((group) => [undefined, `${group.experiment}`].includes(this.query.experiment));
  }

  get status() {
    if (navigator.webdriver || "simulated" in this.query) return "simulated";
    return PLAN.pilot ? "pilot" : "";
  }

  /** Slots that count up fill the groups evenly, and within each group the rows of its Latin square. */
  begin(slot, random) {
    const group = this.groups[slot % this.groups.length];
    const row = Math.floor(slot / this.groups.length);
    const balanced = PLAN.order === "counterbalanced";
    const order = (items, turn) => (balanced ? Session.latinRow(items, turn) : random.shuffle(items));
    const pages = order([...group.pages, ...group.catches.slice(1)], row).concat(group.catches.slice(0, 1));
    const checked = random.shuffle([...pages.keys()]).slice(0, PLAN.attention_checks);
    // With several pairs the sides change after each full Latin square, so that side and place stay apart.
    const square = pages.length * (pages.length % 2 && pages.length > 1 ? 2 : 1);
    const bytes = crypto.getRandomValues(new Uint8Array(8));
    this.state = {
      id: `s${Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("")}`,
      started: Math.round(Date.now() / 1000),
      slot,
      target: group.target,
      pages: pages.map((clips, index) => ({
        clips: order(clips, Math.floor(row / square) + index),
        attention: checked.includes(index) ? random.sampleWithoutReplacement([1, 2, 3, 5, 6, 7], 1)[0] : null,
      })),
      forms: {},
    };
    this.store();
  }

  /** A row of a Williams square: over all rows, each item has each place and each neighbour equally often. */
  static latinRow(items, row) {
    const count = items.length;
    const order = items.map((_, place) => items[(row + (place % 2 ? (place + 1) / 2 : count - place / 2)) % count]);
    return count % 2 && Math.floor(row / count) % 2 ? order.reverse() : order;
  }

  /** The record of one page, whether new, half answered or done. */
  form(name) {
    return (this.state.forms[name] ??= { answers: {}, plays: [], seconds: 0, done: false });
  }

  store() {
    try {
      localStorage.setItem(this.key, JSON.stringify(this.state));
    } catch {
      // As in the constructor.
    }
  }

  forget() {
    this.state = null;
    this.store();
  }

  get filename() {
    return `mien-${this.state.id}.csv`;
  }

  /** One row for each page of clips. */
  csv() {
    const { id, started, slot, target, pages } = this.state;
    const rows = pages.map(({ clips, attention }, index) => {
      const { answers, plays, seconds } = this.form(index);
      const row = {
        ...this.form("start").answers,
        ...this.form("end").answers,
        ...answers,
        mien_survey: PLAN.version,
        participant: this.participant || id,
        session: id,
        prolific_study: this.query.STUDY_ID,
        prolific_session: this.query.SESSION_ID,
        status: this.status,
        started,
        slot,
        page: index + 1,
        pages: pages.length,
        clip: clips[0],
        second_clip: clips[1],
        target,
        plays: Math.min(...clips.map((_, video) => plays[video] ?? 0)),
        seconds: Math.round(10 * seconds) / 10,
        attention_asked: attention,
      };
      return PLAN.columns.map((column) => (Object.keys(row).includes(column) ? row[column] : ""));
    });
    return [PLAN.columns, ...rows].map((cells) => `${cells.map(Session.cell).join(",")}\n`).join("");
  }

  /** A spreadsheet would run text that begins like a formula, so such text gets an apostrophe. */
  static cell(value) {
    let text = `${value ?? ""}`;
    if (/^(\s*[=+\-@]|[\t\r])/.test(text) && !/^[-+]?\d+(\.\d+)?$/.test(text)) text = `'${text}`;
    return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  }
}
