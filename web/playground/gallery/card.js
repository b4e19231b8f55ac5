// One card of the gallery.

import { html, nothing } from "lit-html";
import { shareLink } from "../scenes/share-link.js";
import { copy } from "../shell/dom.js";
import { prose } from "../shell/prose.js";
import "./live-preview.js";

/** @param {import("../scenes/types.js").Param} param */
const paramView = ({ name, default: value, unit, about }) =>
  html`<li title=${about || nothing}>
    ${name} <span>${value}${{ px: "px", deg: "°" }[unit ?? ""]}</span>
  </li>`;

/** @param {import("./entries.js").Entry} entry */
export function cardView(entry) {
  const { name, qualifier, summary, use, law, params = [], page, snippet, python = "" } = entry;
  const label = qualifier ? `${name} ${qualifier}` : name;
  const language = python ? "Python" : "markup";
  return html`<article class="card entry" aria-label=${label}>
    <live-preview .scene=${entry}></live-preview>
    <div class="about">
      <h3 class=${page ? "" : "code"}>${name}</h3>
      ${summary ? html`<p>${prose(summary)}</p>` : nothing}
      <dl>
        ${use ? html`<dt>Use</dt><dd>${prose(use)}</dd>` : nothing}
        ${law ? html`<dt>Law</dt><dd><code>${law}</code></dd>` : nothing}
        ${params.length ? html`<dt>Takes</dt><dd><ul class="params">${params.map(paramView)}</ul></dd>` : nothing}
      </dl>
      ${page || python ? nothing : html`<pre>${snippet}</pre>`}
      <div class="actions">
        <a class="button" href=${shareLink({ html: entry.html, python })} aria-label="Open in stage: ${label}">
          Open in stage<i class="icon arrow-right"></i>
        </a>
        <button class="button ghost" type="button" aria-label="Copy ${language} of ${label}"
          @click=${() => copy(snippet, python ? "Python" : "Markup")}><i class="icon copy"></i>Copy ${language}</button>
        ${page ? html`<a class="button ghost square" href=${page} title="Open as a page" aria-label="Open ${name} as a page"><i class="icon open"></i></a>` : nothing}
      </div>
    </div>
  </article>`;
}
