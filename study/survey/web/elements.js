// Building pages. Text only ever becomes text nodes, so nothing that a researcher writes is markup.
"use strict";

/* exported element, button, heading, paragraphs, say, pause */

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

function button(text, onclick, className = "") {
  return element("button", { type: "button", onclick, className }, text);
}

function heading(text, className = "") {
  return element("h1", { tabIndex: -1, className }, text);
}

function paragraphs(text) {
  return text.trim().split(/\n\s*\n/).map((part) => element("p", { className: "prose" }, part));
}

/** One of the plan's words, with each {name} filled in. */
function say(key, values = {}) {
  return PLAN.words[key].replace(/\{(\w+)\}/g, (whole, name) => values[name] ?? whole);
}

function pause(seconds) {
  return new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
}
